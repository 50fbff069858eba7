// C++ and Rust symbols as people write them. Any other symbol stays as it is.
#pragma once

#include <string>
#include <string_view>

namespace hotline::binary {

// "ns::f<int>": no parameters, return type, hash or clone suffix. A tail such as "@plt" stays.
std::string demangle(std::string_view symbol);

// "ns::f<int>(char const*) const", which tells overloads apart.
std::string demangle_with_parameters(std::string_view symbol);

}  // namespace hotline::binary
