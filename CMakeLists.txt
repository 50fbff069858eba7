cmake_minimum_required(VERSION 3.25)
project(hotline VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Line tables cost little to build and let hotline profile itself.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

option(HOTLINE_TESTS "Build the tests" ON)
option(HOTLINE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/layers.cmake)
include(cmake/oa_metrics.cmake)

file(GLOB folders CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(list_file IN LISTS folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(bench)
add_subdirectory(examples)
add_subdirectory(package)

if(HOTLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
