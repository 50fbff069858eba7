hotline_library(ncurses HEADER curses.h FILES ncursesw tinfo)

hotline_layer(tui LEVEL 4
  USES
    analysis
    base
    disasm
    gpu
    profile
    symbols
  LIBRARIES
    lib::ncurses
)
