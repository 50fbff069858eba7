find_package(nlohmann_json REQUIRED)
hotline_library(pfm HEADER perfmon/pfmlib_perf_event.h FILES pfm)

hotline_layer(events LEVEL 2
  USES
    base
    formula
    host
  LIBRARIES lib::pfm nlohmann_json::nlohmann_json
)
