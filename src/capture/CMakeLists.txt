hotline_layer(capture LEVEL 3
  USES
    base
    binary
    events
    gpu
    host
    notes
    perfdata
    process
    profile
    symbols
    unwind
)
set_source_files_properties(describe_machine.cpp PROPERTIES
                            COMPILE_DEFINITIONS HOTLINE_VERSION="${PROJECT_VERSION}")
