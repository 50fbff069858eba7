find_package(nlohmann_json REQUIRED)

hotline_layer(ingest LEVEL 3
  USES
    base
    binary
    events
    gpu
    notes
    perfdata
    process
    profile
    symbols
    tracepoints
    unwind
  LIBRARIES nlohmann_json::nlohmann_json
)
