hotline_layer(text LEVEL 4
  USES
    analysis
    base
    capture
    disasm
    events
    formula
    gpu
    host
    perfdata
    profile
    tracepoints
)
