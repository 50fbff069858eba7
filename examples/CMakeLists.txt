# Built by `make demo`. Frame pointers give whole stacks to `perf record -g`.
add_executable(island EXCLUDE_FROM_ALL island.cpp)
target_compile_options(island PRIVATE -g -fno-omit-frame-pointer -fno-optimize-sibling-calls)
