#include "text/annotation/summaries.h"

#include "base/printable.h"

namespace hotline::text {
namespace {

using analysis::AnnotatedLoop;
using analysis::Annotation;

// As in perf, a line below this share of every event is not worth a summary.
constexpr double kLeastLinePercent = 0.5;
constexpr size_t kMostLoops = 10;

void put_range(TextBuffer& out, ElfAddress first, ElfAddress last) {
  out.hex(first.value);
  out.put('-');
  out.hex(last.value);
}

void add_loop_counts(FigureColumns& columns, std::span<const AnnotatedLoop> loops) {
  columns.add(" Iterations/entry", [&](size_t row, TextBuffer& out) {
    const auto iterations = loops[row].counts.iterations_per_entry();
    iterations ? out.fixed(*iterations, 1) : out.put('-');
  });
  columns.add(" Exits seen",
              [&](size_t row, TextBuffer& out) { out.decimal(loops[row].counts.exits); });
  columns.add(" Cycles/iteration", [&](size_t row, TextBuffer& out) {
    const auto cycles = loops[row].counts.cycles_per_iteration();
    if (loops[row].counts.is_lower_bound) out.put('>');
    cycles ? out.fixed(*cycles, 2) : out.put('-');
  });
}

}  // namespace

void put_hot_lines(TextBuffer& out, const Annotation& annotation, const AnnotationStyle& style,
                   std::string_view module_path) {
  std::vector<const analysis::HotLine*> lines;
  for (const analysis::HotLine& line : annotation.hot_lines) {
    bool is_hot = false;
    for (size_t event = 0; event < line.weights.size(); ++event) {
      is_hot |= annotation.events[event].share(line.weights[event]) >= kLeastLinePercent;
    }
    if (is_hot) lines.push_back(&line);
  }
  if (lines.empty()) return;
  FigureColumns columns(lines.size());
  add_event_columns(columns, annotation, style,
                    [&](size_t row, size_t event) -> auto& { return lines[row]->weights[event]; });
  out.format("Sorted summary for file {}\n{:-<46}\n\n", printable(module_path), "");
  for (size_t row = 0; row < lines.size(); ++row) {
    columns.put_row(out, row);
    out.put(' ');
    put_source_place(out, lines[row]->level, style);
    out.put('\n');
  }
  out.put('\n');
}

void put_paths(TextBuffer& out, const Annotation& annotation) {
  const std::vector<analysis::CodePath>& paths = annotation.paths;
  if (!paths.empty()) {
    FigureColumns columns(paths.size());
    const auto add = [&](std::string_view title, auto put_cell) {
      columns.add(title, [&](size_t row, TextBuffer& cell) { put_cell(cell, paths[row]); });
    };
    add("Path", [](auto& cell, auto& path) { put_range(cell, path.start, path.end); });
    add(" Instructions", [](auto& cell, auto& path) { cell.decimal(path.instructions); });
    add("    Runs", [](auto& cell, auto& path) { cell.decimal(path.cycles.runs); });
    add("   Cycles", [](auto& cell, auto& path) { cell.decimal(path.cycles.total); });
    add("    Mean", [](auto& cell, auto& path) { put_mean_cycles(cell, path.cycles); });
    add(" Least", [](auto& cell, auto& path) { cell.decimal(path.cycles.least); });
    add("  Most", [](auto& cell, auto& path) { cell.decimal(path.cycles.most); });
    add("   IPC", [](auto& cell, auto& path) { put_ipc(cell, path.pace()); });
    out.put('\n');
    columns.put_titles(out);
    out.put('\n');
    for (size_t row = 0; row < paths.size(); ++row) {
      columns.put_row(out, row);
      out.put('\n');
    }
  }
  if (annotation.dropped_paths != 0) {
    out.format(" Dropped, because their path cannot have run: {} of the branch entries\n",
               annotation.dropped_paths);
  }
}

void put_loops(TextBuffer& out, const Annotation& annotation, const AnnotationStyle& style) {
  const auto loops =
      std::span(annotation.loops).first(std::min(annotation.loops.size(), kMostLoops));
  if (loops.empty()) return;
  FigureColumns columns(loops.size());
  add_event_columns(columns, annotation, style,
                    [&](size_t row, size_t event) -> auto& { return loops[row].weights[event]; });
  if (annotation.branches == analysis::BranchDetail::Paths) add_loop_counts(columns, loops);
  columns.add(" Depth", [&](size_t row, TextBuffer& cell) { cell.decimal(loops[row].depth); });
  out.put('\n');
  columns.put_titles(out);
  out.put("  Hot loop\n");
  for (size_t row = 0; row < loops.size(); ++row) {
    const AnnotatedLoop& loop = loops[row];
    columns.put_row(out, row);
    out.put("  ");
    put_range(out, annotation.instructions[loop.body.front().first].address,
              annotation.instructions[loop.body.back().last].address);
    if (loop.source) {
      out.put("  ");
      put_source_place(out, annotation.sources[*loop.source].front(), style);
    }
    out.put('\n');
  }
  if (const size_t more = annotation.loops.size() - loops.size(); more != 0) {
    out.format(" and {} more, which --format json lists\n", more);
  }
}

}  // namespace hotline::text
