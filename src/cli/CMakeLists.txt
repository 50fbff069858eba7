hotline_layer(cli LEVEL 5
  USES
    analysis
    base
    binary
    capture
    disasm
    events
    export
    gpu
    host
    html
    ingest
    notes
    perfdata
    profile
    symbols
    text
    tracepoints
    tui
)
target_compile_definitions(hotline_cli PRIVATE HOTLINE_VERSION="${PROJECT_VERSION}")

add_executable(hotline main.cpp)
target_link_libraries(hotline PRIVATE hotline_cli)
set_target_properties(hotline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS hotline)
