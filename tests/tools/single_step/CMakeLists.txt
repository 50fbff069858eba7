add_executable(single_step single_step.cpp)
set_target_properties(single_step PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
