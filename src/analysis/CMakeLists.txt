hotline_layer(analysis LEVEL 3
  USES
    base
    disasm
    profile
)
