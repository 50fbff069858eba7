// Fits a function's name into a column so that it can still be told from its neighbours.
#pragma once

#include <string>
#include <string_view>

namespace hotline::tui {

// Gives up no more than it must: template arguments from the innermost and the last, then
// parameters, then leading scopes, and last the end of the bare name.
std::string fold_name(std::string_view name, int width);

}  // namespace hotline::tui
