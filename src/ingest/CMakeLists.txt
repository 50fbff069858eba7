hotline_layer(ingest LEVEL 3
  USES
    base
    events
    perfdata
    process
    profile
    symbols
    tracepoints
)
