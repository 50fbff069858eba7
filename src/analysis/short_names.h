// C++ and Rust names without the parts that people leave out.
#pragma once

#include <string>
#include <string_view>

namespace hotline::analysis {

// "a<int>::b<c>(int)" becomes "a::b".
std::string without_arguments(std::string_view name);

// Whether `typed` is the end of a qualified name, such as "push_back" of
// "std::vector<int>::push_back".
bool is_short_for(std::string_view typed, std::string_view name);

}  // namespace hotline::analysis
