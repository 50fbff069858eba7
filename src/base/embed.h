// Puts a file into the program. The source that uses it names the file in its OBJECT_DEPENDS.
#pragma once

// Defines `symbol` as the text of the file at `path`, a string literal, with a NUL after it.
#define HOTLINE_EMBED(symbol, path)                                                      \
  asm(".pushsection .rodata\n" #symbol ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" const char symbol[]  // NOLINT(bugprone-macro-parentheses)
