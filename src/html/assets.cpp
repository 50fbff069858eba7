#include "html/assets.h"

#include "base/embed.h"

HOTLINE_EMBED(hotline_page_script, HOTLINE_BUNDLES "/script.js");
HOTLINE_EMBED(hotline_page_style, HOTLINE_BUNDLES "/style.css");

namespace hotline::html {

std::string_view page_script() { return hotline_page_script; }
std::string_view page_style() { return hotline_page_style; }

}  // namespace hotline::html
