# One libFuzzer program for all formats; run.py sets it to work. Other builds only show its files to
# clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(HOTLINE_SANITIZE)
  add_executable(fuzzer ${sources})
  target_compile_options(fuzzer PRIVATE -O1 -g1 -fno-sanitize=fuzzer-no-link)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -Wl,--wrap=open,--wrap=openat)
else()
  add_library(fuzzer OBJECT EXCLUDE_FROM_ALL ${sources})
endif()
find_package(nlohmann_json REQUIRED)
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE hotline_cli nlohmann_json::nlohmann_json)
