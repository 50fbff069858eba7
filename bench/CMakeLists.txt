# The harness compiles its workloads itself. This target only shows them to clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS workloads/*.cpp workloads/inlined/*.cpp)
add_library(bench_workloads OBJECT EXCLUDE_FROM_ALL ${sources})
