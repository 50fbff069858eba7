# Warnings, sanitizers, and the compiler cache and linker where they are installed.

# -Wno-restrict: g++ 12 reports overlaps inside std::string's operator+ that cannot happen.
# -Wno-deprecated-declarations: clang 19 reports a call inside libstdc++ 12's std::stable_sort.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
                    -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(HOTLINE_WERROR)
  add_compile_options(-Werror)
endif()

# One build serves both the tests and the fuzzers of tests/fuzz, so it also has coverage counters.
option(HOTLINE_SANITIZE "Build with ASan, UBSan and libFuzzer's instrumentation; needs clang" OFF)
if(HOTLINE_SANITIZE)
  # vptr needs type information that LLVM's archives may lack.
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -O1 -fno-omit-frame-pointer)
  add_compile_definitions(HOTLINE_SANITIZE _GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let checkouts in different folders share cached objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
