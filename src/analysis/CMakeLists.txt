hotline_layer(analysis LEVEL 3
  USES
    base
    binary
    disasm
    profile
    symbols
)
