#include "text/annotation/columns.h"

#include <algorithm>

namespace hotline::text {

void FigureColumns::add(std::string_view title, FunctionRef<void(size_t, TextBuffer&)> render,
                        size_t least_width) {
  Cells& cells = columns_.emplace_back(Cells{title, std::max(title.size(), least_width)});
  cells.starts.reserve(rows_ + 1);
  cells.starts.push_back(0);
  for (size_t row = 0; row < rows_; ++row) {
    render(row, cells.text);
    cells.width = std::max(cells.width, cells.text.size() - cells.starts.back());
    cells.starts.push_back(static_cast<uint32_t>(cells.text.size()));
  }
  ++cells.width;  // The gap before it.
  width_ += cells.width;
}

void FigureColumns::put_titles(TextBuffer& out) const {
  for (const Cells& cells : columns_) out.right(cells.title, cells.width);
}

void FigureColumns::put_row(TextBuffer& out, size_t row) const {
  for (const Cells& cells : columns_) {
    const uint32_t start = cells.starts[row];
    out.right(cells.text.view().substr(start, cells.starts[row + 1] - start), cells.width);
  }
}

void put_ipc(TextBuffer& out, const analysis::Pace& pace) {
  const std::optional<double> ipc = pace.ipc();
  if (!ipc) return;
  constexpr double kLeastShown = 0.01;
  // "0.00" would say that nothing ran.
  const bool is_tiny = *ipc < kLeastShown / 2;
  if (pace.is_upper_bound || is_tiny) out.put('<');
  out.fixed(is_tiny ? kLeastShown : *ipc, 2);
}

void put_mean_cycles(TextBuffer& out, const analysis::CycleCounts& cycles) {
  const std::optional<double> mean = cycles.mean();
  if (!mean) return;
  if (cycles.is_lower_bound()) out.put('>');
  out.fixed(*mean, 2);
}

}  // namespace hotline::text
