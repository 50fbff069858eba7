// Which cells the nodes of a call tree take in a flame graph.
#pragma once

#include <span>
#include <vector>

#include "tui/views/questions.h"

namespace hotline::tui {

struct Box {
  uint32_t node = 0;
  int begin = 0;
  int end = 0;
  double exact_begin = 0;
};

// The boxes of each level, from the root down. As much of `zoom` as the tree has takes the whole
// width. A node of under half a cell has no box.
std::vector<std::vector<Box>> lay_out_flames(const Tree& tree,
                                             std::span<const analysis::Identity> zoom, int width);

}  // namespace hotline::tui
