hotline_layer(text LEVEL 4
  USES
    analysis
    base
    disasm
    events
    host
    perfdata
    profile
    tracepoints
)
