find_package(GTest REQUIRED)

# Test code is quicker to compile than to run.
add_compile_options(-O0 -g0)

# unit/FOLDER tests src/FOLDER, and may use the headers in support/.
file(GLOB unit_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder IN LISTS unit_folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE .)
  target_link_libraries(${folder}_test PRIVATE hotline_${folder} GTest::gmock GTest::gtest_main)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

# Programs that make inputs for the tests: each folder of tools/ describes its own.
file(GLOB tool_lists CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
foreach(list_file IN LISTS tool_lists)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(fuzz)

# cli/ runs the binary as a user would. The system's Python is the one that has its packages.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME commands COMMAND ${PYTHON} -m pytest -q -n auto --dist loadfile
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(commands PROPERTIES ENVIRONMENT HOTLINE_BUILD=${PROJECT_BINARY_DIR}
                                         TIMEOUT 2400)

if(HOTLINE_SANITIZE)
  set_property(TEST commands APPEND PROPERTY ENVIRONMENT HOTLINE_SANITIZE=1)
  # With no time to fuzz, it runs each seed once.
  add_test(NAME fuzz_seeds COMMAND ${PYTHON} -m fuzz.run ${PROJECT_BINARY_DIR} 0)
  set_tests_properties(fuzz_seeds PROPERTIES
                       ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}:${CMAKE_CURRENT_SOURCE_DIR})
endif()
