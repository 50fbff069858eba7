#include "text/table.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/output_rows.h"
#include "base/parallel.h"
#include "base/printable.h"
#include "base/utf8.h"

namespace hotline::text {
namespace {

constexpr size_t kRowsPerPiece = 1024;
constexpr std::string_view kGap = "  ";

}  // namespace

TextTable::TextTable(std::vector<TextColumn> columns, size_t rows, TableStyle style)
    : columns_(std::move(columns)), rows_(rows), style_(std::move(style)) {
  style_.widths.resize(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (style_.widths[i] != 0) columns_[i].width = style_.widths[i];
  }
  measure();
}

void TextTable::measure() {
  PerWorker<std::vector<size_t>> workers;
  parallel_ranges(rows_, kRowsPerPiece, [&](size_t begin, size_t end) {
    std::vector<size_t>& widths = workers.local(columns_.size());
    TextBuffer cell;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].width != 0) continue;
      size_t width = widths[i];
      for (size_t row = begin; row < end; ++row) {
        cell.clear();
        columns_[i].cell(row, cell);
        width = std::max(width, cell.size());
      }
      widths[i] = width;
    }
  });
  for (size_t i = 0; i < columns_.size(); ++i) {
    size_t& width = columns_[i].width;
    if (width != 0) continue;
    width = columns_[i].title.size();
    for (const std::vector<size_t>* widths : workers.all()) width = std::max(width, (*widths)[i]);
  }
}

void TextTable::write_heading(TextBuffer& out) const {
  const bool is_separated = !style_.separator.empty();
  out.put("# ");
  for (const TextColumn& column : columns_) {
    if (&column != columns_.data()) out.put(is_separated ? style_.separator : kGap);
    if (column.align == Align::Right) {
      out.right(column.title, column.width);
    } else {
      out.left(std::string_view(column.title).substr(0, column.width), column.width);
    }
  }
  out.put('\n');
  if (is_separated) return;
  out.put("# ");
  for (const TextColumn& column : columns_) {
    if (&column != columns_.data()) out.put(kGap);
    out.repeat('.', column.width);
  }
  out.put("\n#\n");
}

void TextTable::write_row(size_t row, TextBuffer& out) const {
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (style_.separator.empty()) {
      out.put(kGap);
    } else if (i > 0) {
      out.put(style_.separator);
    }
    const size_t begin = out.size();
    columns_[i].cell(row, out);
    fit_cell(i, begin, out);
  }
  out.put('\n');
}

// Cuts or pads the cell that `out` ends with.
void TextTable::fit_cell(size_t column, size_t begin, TextBuffer& out) const {
  const TextColumn& shape = columns_[column];
  const auto cell = [&] { return out.view().substr(begin); };
  const auto replace = [&](const std::string& text, size_t width) {
    out.truncate(begin);
    out.right(text, width);
  };
  const bool is_number = shape.align == Align::Right;
  if (style_.separator.empty()) {
    if (is_number && cell().size() < shape.width) replace(std::string(cell()), shape.width);
  } else if (!is_number && cell().find(style_.separator) != std::string_view::npos) {
    replace(absl::StrReplaceAll(std::string(cell()), {{style_.separator, "."}}), 0);
  }
  if (style_.widths[column] != 0 && !is_number) {
    out.truncate(begin + cut_to(cell(), shape.width).size());
  }
  const bool is_padded = shape.align != Align::Ragged || column + 1 < columns_.size();
  if (is_padded && cell().size() < shape.width) out.repeat(' ', shape.width - cell().size());
}

void TextTable::write_rows(Output& out) const {
  hotline::write_rows(out, rows_, kRowsPerPiece, [&](size_t begin, size_t end, TextBuffer& text) {
    for (size_t row = begin; row < end; ++row) write_row(row, text);
  });
}

void put_percent(TextBuffer& out, double percent, size_t width) {
  out.fixed(percent, 2, std::max<size_t>(width, 1) - 1);
  out.put('%');
}

void write_sample_totals(TextBuffer& out, std::string_view subject, analysis::Weight weight) {
  uint64_t samples = weight.samples;
  char unit = ' ';
  for (const char larger : {'K', 'M', 'G'}) {
    if (samples <= 1000) break;
    samples /= 1000;
    unit = larger;
  }
  out.format("# Samples: {}{} of {}\n# Event count (approx.): {}\n#\n", samples, unit,
             printable(subject), weight.period);
}

}  // namespace hotline::text
