hotline_library(absl_time HEADER absl/time/time.h FILES absl_time absl_time_zone absl_civil_time)

hotline_layer(analysis LEVEL 3
  USES
    base
    binary
    disasm
    events
    formula
    gpu
    profile
    symbols
  LIBRARIES
    lib::absl_time
)
