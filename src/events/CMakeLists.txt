hotline_library(pfm HEADER perfmon/pfmlib_perf_event.h FILES pfm)

hotline_layer(events LEVEL 2
  USES
    base
    host
  LIBRARIES lib::pfm
)
