add_executable(count_series main.cpp)
target_link_libraries(count_series PRIVATE hotline_cli)
