// Where names from files are cut. Each is copied for many threads or rows, so a long one would cost
// memory out of all proportion to the file.
#pragma once

#include <cstddef>

namespace hotline {

constexpr size_t kLongestThreadName = 256;  // The kernel keeps 15 bytes; Android's tools give more.
constexpr size_t kLongestEventName = 1024;  // Also of a group, a unit, a GPU or one of its figures.

}  // namespace hotline
