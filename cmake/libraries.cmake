# hotline_library(NAME HEADER header FILES name... [SHARED])
#
# Declares lib::NAME in the calling folder. Archives are preferred, because every shared library
# adds to the start-up time of every command.
function(hotline_library name)
  cmake_parse_arguments(arg "SHARED" "HEADER" "FILES" ${ARGN})
  find_path(${name}_INCLUDE ${arg_HEADER} REQUIRED)
  add_library(lib::${name} INTERFACE IMPORTED)
  target_include_directories(lib::${name} SYSTEM INTERFACE ${${name}_INCLUDE})
  foreach(file IN LISTS arg_FILES)
    if(arg_SHARED)
      find_library(${file}_LIBRARY NAMES ${file} REQUIRED)
    else()
      find_library(${file}_LIBRARY NAMES lib${file}.a ${file} REQUIRED)
    endif()
    target_link_libraries(lib::${name} INTERFACE ${${file}_LIBRARY})
  endforeach()
endfunction()

# Libraries that any layer may use.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
hotline_library(absl HEADER absl/container/flat_hash_map.h
  FILES absl_raw_hash_set absl_hash absl_city absl_low_level_hash absl_strings
        absl_strings_internal absl_int128 absl_throw_delegate absl_raw_logging_internal)
