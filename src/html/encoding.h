// Trees and cells as bytes, for web/src/data to read. All numbers are LEB128, and signed ones are
// zigzagged first. Like numbers lie together, which is what lets them deflate well.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/timeline/cells.h"
#include "analysis/timeline/sample_paths.h"

namespace hotline::html {

// The page knows only the functions that it shows, by numbers in order of first use.
class FunctionNumbers {
 public:
  static constexpr uint32_t kRareCalls = 0;  // The number of FunctionId::none().

  explicit FunctionNumbers(size_t functions) : number_of_(functions) {}

  uint32_t of(FunctionId function);
  const std::vector<FunctionId>& functions() const { return functions_; }

 private:
  Table<FunctionId, uint32_t> number_of_;
  std::vector<FunctionId> functions_{FunctionId::none()};
};

// The node count. For each node after the root, its function. Then for each, how many levels lie
// between the node before it and its parent.
std::string encode_tree(std::span<const analysis::PathNode> nodes, FunctionNumbers& numbers);

// A group is the cells of one bucket and track.
//   the step in nanoseconds, and the number of groups
//   for each group: its bucket less the last one's, its track, and its number of cells
//   for each cell: its key less the last one's in the group
//   for each cell: its samples
//   for each group: its usual period less the last one's; then for each of its cells, the period
//   less samples × usual period
std::string encode_cells(const analysis::CellTable& table);

}  // namespace hotline::html
