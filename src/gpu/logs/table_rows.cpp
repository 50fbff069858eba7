#include "gpu/logs/table_rows.h"

#include <algorithm>

#include "gpu/logs/intel_headers.h"
#include "gpu/logs/nvidia_headers.h"

namespace hotline::gpu::logs {
namespace {

using Kind = LogColumn::Kind;

constexpr size_t kMaxTitleLines = 200;
constexpr size_t kMaxLineLength = size_t{1} << 16;

// Takes the header with which `text` begins, if it does.
std::optional<Layout> take_header(std::string_view& text) {
  std::string_view after_one = text;
  const std::string_view line = take_line(after_one);
  std::string_view after_two = after_one;
  const std::string_view next_line = take_line(after_two).substr(0, kMaxLineLength);
  if (line.size() > kMaxLineLength) return std::nullopt;
  std::optional<Layout> layout = intel_header(line, next_line);
  if (!layout) layout = nvidia_header(line, next_line);
  if (layout) text = layout->header_lines == 2 ? after_two : after_one;
  return layout;
}

// Moves `text` to the first row.
std::optional<Layout> find_first_layout(std::string_view& text,
                                        std::span<const std::string> names) {
  std::string_view rest = text;
  for (size_t i = 0; i < kMaxTitleLines && !rest.empty(); ++i, take_line(rest)) {
    if (std::optional<Layout> layout = take_header(rest)) {
      text = rest;
      return layout;
    }
  }
  for (size_t i = 0; i < kMaxTitleLines && !text.empty(); ++i) {
    rest = text;
    const std::string_view line = take_line(rest).substr(0, kMaxLineLength);
    if (std::optional<Layout> layout = layout_of_bare_row(line, names)) return layout;
    text = rest;
  }
  return std::nullopt;
}

// Whether the row is one of data. Also learns how it spells numbers.
bool inspect(const Row& row, const Cells& cells, TableRows& table) {
  bool has_number = false;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Kind kind = row.layout->columns[i].kind;
    const auto number = NumberText::of(cells[i]);
    // A sample in which nothing has a value still takes its time.
    has_number |= number.has_value() || cells[i] == "[N/A]";
    if (!number || (kind != Kind::Figure && kind != Kind::Elapsed)) continue;
    if (table.decimal_mark) break;
    table.decimal_mark = number->decimal_mark();
    if (table.ambiguous_number.empty() && number->is_ambiguous()) table.ambiguous_number = cells[i];
  }
  return has_number;
}

}  // namespace

bool Row::split(Cells& cells) const {
  split_cells(line, layout->separator, layout->is_in_words, cells);
  const size_t wanted = layout->columns.size();
  while (cells.size() > wanted && cells.back().empty()) cells.pop_back();
  if (const auto name = layout->find(Kind::ProcessName); name && cells.size() > wanted) {
    // Nothing quotes the spaces and commas in a program's name.
    const auto first = cells.begin() + static_cast<ptrdiff_t>(*name);
    const auto last = first + static_cast<ptrdiff_t>(cells.size() - wanted);
    *first = {first->begin(), last->end()};
    cells.erase(first + 1, last + 1);
  }
  return cells.size() == wanted;
}

std::string_view Row::cell(const Cells& cells, Kind kind) const {
  const auto column = layout->find(kind);
  return column ? cells[*column] : std::string_view();
}

TableRows find_rows(std::string_view text, std::span<const std::string> names) {
  TableRows table;
  std::optional<Layout> first = find_first_layout(text, names);
  if (!first) return table;
  table.layouts.push_back(std::move(*first));
  Cells cells;
  while (true) {
    std::string_view rest = text;
    const Row row{take_line(rest), &table.layouts.back()};
    if (row.line.empty()) return table;
    if (row.split(cells) && inspect(row, cells, table)) {
      table.rows.push_back(row);
    } else if (std::optional<Layout> layout = take_header(text)) {
      if (*layout != table.layouts.back()) table.layouts.push_back(std::move(*layout));
      continue;
    } else {
      ++table.skipped_lines;
    }
    text = rest;
  }
}

}  // namespace hotline::gpu::logs
