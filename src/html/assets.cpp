#include "html/assets.h"

// Defines `symbol` as the text of a bundle, with a NUL after it.
#define HOTLINE_EMBED(symbol, file)                                             \
  asm(".pushsection .rodata\n" #symbol ":\n.incbin \"" HOTLINE_BUNDLES "/" file \
      "\"\n.byte 0\n.popsection");                                              \
  extern "C" const char symbol[]  // NOLINT(bugprone-macro-parentheses)

HOTLINE_EMBED(hotline_page_script, "script.js");
HOTLINE_EMBED(hotline_page_style, "style.css");

namespace hotline::html {

std::string_view page_script() { return hotline_page_script; }
std::string_view page_style() { return hotline_page_style; }

}  // namespace hotline::html
