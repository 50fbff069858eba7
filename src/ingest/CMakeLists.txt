hotline_layer(ingest LEVEL 3
  USES
    base
    binary
    events
    notes
    perfdata
    process
    profile
    symbols
    tracepoints
    unwind
)
