hotline_layer(analysis LEVEL 3
  USES
    base
    binary
    disasm
    events
    formula
    profile
    symbols
)
