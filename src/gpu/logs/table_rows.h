// Finds the rows of a tabular log among its titles, repeated headers and stray messages.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/logs/cells.h"
#include "gpu/logs/layout.h"

namespace hotline::gpu::logs {

struct Row {
  std::string_view line;
  const Layout* layout = nullptr;

  // Gives a cell for each column, or false if the line has too many or too few.
  bool split(Cells& cells) const;
  // Empty if there is no such column.
  std::string_view cell(const Cells& cells, LogColumn::Kind kind) const;
};

struct TableRows {
  std::deque<Layout> layouts;  // None if the text is no table. Runs may follow one another.
  std::vector<Row> rows;       // Each has a number and the right count of cells.
  size_t skipped_lines = 0;
  std::optional<char> decimal_mark;  // If some number shows it.
  std::string_view ambiguous_number;
};

// `names` are for a log without a header.
TableRows find_rows(std::string_view text, std::span<const std::string> names);

}  // namespace hotline::gpu::logs
