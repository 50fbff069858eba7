// The front end in web/, as the build bundled it.
#pragma once

#include <string_view>

namespace hotline::html {

std::string_view page_script();
std::string_view page_style();

}  // namespace hotline::html
