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

# completion/scripts.cpp includes the shells' scripts as bytes.
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/completion)
set_source_files_properties(completion/scripts.cpp PROPERTIES
  OBJECT_DEPENDS "${scripts}/hotline.bash;${scripts}/hotline.zsh;${scripts}/hotline.fish"
  COMPILE_DEFINITIONS "HOTLINE_SCRIPTS=\"${scripts}\"")

add_executable(hotline main.cpp)
target_link_libraries(hotline PRIVATE hotline_cli)
set_target_properties(hotline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS hotline)
