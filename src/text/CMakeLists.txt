hotline_layer(text LEVEL 4
  USES
    analysis
    base
    disasm
    events
    formula
    gpu
    host
    perfdata
    profile
    tracepoints
)
