hotline_layer(text LEVEL 4
  USES
    analysis
    base
    perfdata
    profile
    tracepoints
)
