hotline_layer(text LEVEL 4
  USES
    analysis
    base
    disasm
    perfdata
    profile
    tracepoints
)
