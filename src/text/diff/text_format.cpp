#include <algorithm>
#include <cmath>

#include "base/counted.h"
#include "base/printable.h"
#include "text/diff/diff.h"

namespace hotline::text {
namespace {

using analysis::Change;
using analysis::Key;
using analysis::PathChange;
using analysis::RowChange;

std::string interval_text(const Change& change, EventUnit unit) {
  if (std::isinf(change.margin)) return "-";
  return fmt::format("{} to {}", change_text(change.low(), unit), change_text(change.high(), unit));
}

std::string ratio_text(const Change& change) {
  if (!change.ratio()) return change.after > 0 ? "new" : "-";
  return change.after == 0 ? "gone" : fmt::format("{:.2f}x", *change.ratio());
}

// A table whose rows with a significant change come first.
class Section {
 public:
  Section(const DiffStyle& style, EventUnit unit, std::vector<const Change*> changes)
      : style_(style), changes_(std::move(changes)) {
    significant_ = std::ranges::count_if(changes_, &Change::is_significant);
    const auto add_figure = [&](const char* title, auto text_of) {
      add(title, Align::Right, [this, text_of](size_t row) { return text_of(*changes_[row]); });
    };
    // A path that ran on one side only has no time on the other, rather than none spent.
    const auto lacks_side = [](const Change& it) {
      return std::isinf(it.margin) && (it.before == 0 || it.after == 0);
    };
    const auto side = [=](const Change& it, double value) {
      return lacks_side(it) && value == 0 ? "-" : amount_text(value, unit);
    };
    add_figure("Before", [=](const Change& it) { return side(it, it.before); });
    add_figure("After", [=](const Change& it) { return side(it, it.after); });
    add_figure("Change", [=](const Change& it) {
      return lacks_side(it) ? "-" : change_text(it.change(), unit);
    });
    add_figure("Interval", [=](const Change& it) { return interval_text(it, unit); });
    add_figure("Ratio", ratio_text);
    if (!style.shows_noise) return;
    add_figure("Real", [](const Change& it) { return it.is_significant() ? "yes" : "no"; });
  }
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;

  void add(std::string title, Align align, std::function<std::string(size_t)> text_of) {
    const auto cell = [text_of = std::move(text_of)](size_t row, TextBuffer& out) {
      put_printable(out, text_of(row));
    };
    columns_.push_back({std::move(title), cell, align});
  }

  void write(std::string_view heading, std::string_view noun, Output& out) {
    const size_t shown = style_.shows_noise ? changes_.size() : significant_;
    const TextTable table(std::move(columns_), shown, style_.table);
    if (!style_.is_quiet) {
      out.format("\n# {}\n", heading);
      if (shown > 0) table.write_heading(out);
    }
    table.write_rows(out);
    const size_t folded = changes_.size() - shown;
    if (style_.is_quiet || folded == 0) return;
    out.format("# No change beyond noise in {}; --all lists {}.\n",
               counted(folded, fmt::format("{}{}", shown > 0 ? "other " : "", noun)),
               folded == 1 ? "it" : "them");
  }

 private:
  const DiffStyle& style_;
  std::vector<const Change*> changes_;
  size_t significant_;
  std::vector<TextColumn> columns_;
};

std::string title_of(Key key) {
  if (key == Key::Comm) return "Command";
  if (key == Key::Thread) return "Tid";
  if (key == Key::Cpu) return "CPU";
  if (key == Key::Module) return "Shared Object";
  if (key == Key::Function) return "Symbol";
  return key == Key::SourceFile ? "Source File" : "Source:Line";
}

void write_changes(const Diff& diff, std::vector<const RowChange*> rows, Change RowChange::* cost,
                   std::string_view heading, Output& out) {
  std::erase_if(rows, [&](auto* row) { return (row->*cost).before + (row->*cost).after == 0; });
  std::vector<const Change*> changes;
  changes.reserve(rows.size());
  for (const RowChange* row : rows) changes.push_back(&(row->*cost));
  Section section(diff.style, diff.event.unit, std::move(changes));
  for (const Key key : diff.grouping.keys) {
    section.add(title_of(key), Align::Ragged, [&, alone = analysis::Grouping{{key}}](size_t row) {
      return row_name(rows[row]->label, alone);
    });
  }
  section.write(heading, diff.grouping.has(Key::Function) ? "function" : "row", out);
}

void write_paths(const Diff& diff, Output& out) {
  const std::vector<PathChange>& paths = *diff.comparison.paths;
  const analysis::Matching& matching = diff.comparison.matching;
  std::vector<const Change*> changes;
  changes.reserve(paths.size());
  for (const PathChange& path : paths) changes.push_back(&path.cycles);
  Section section(diff.style, EventUnit::Count, std::move(changes));
  section.add("Path", Align::Left, [&](size_t row) {
    return fmt::format("{:+#x} -> {:+#x}", paths[row].start, paths[row].end);
  });
  section.add("Shared Object", Align::Left, [&](size_t row) {
    return matching.modules[matching.functions[paths[row].function].module].name;
  });
  section.add("Symbol", Align::Ragged, [&](size_t row) {
    return paths[row].part.empty() ? matching.functions[paths[row].function].name : paths[row].part;
  });
  section.write("Mean cycles of each path between two branches", "path", out);
}

void write_heading(const Diff& diff, Output& out) {
  const analysis::Comparison& comparison = diff.comparison;
  const Change& whole = comparison.whole;
  const EventUnit unit = diff.event.unit;
  out.format("# Event '{}': {} before, {} after\n", printable(diff.event.name),
             counted(comparison.runs_before, "run"), comparison.runs_after);
  out.format("# In all: {} before, {} after, {}: {} ({}){}\n", amount_text(whole.before, unit),
             amount_text(whole.after, unit), ratio_text(whole), change_text(whole.change(), unit),
             interval_text(whole, unit), whole.is_significant() ? "" : ", within noise");
  out.format("# {}\n", describe_intervals(comparison));
}

}  // namespace

void write_diff_text(const Diff& diff, Output& out) {
  const analysis::Comparison& comparison = diff.comparison;
  if (!diff.style.is_quiet) write_heading(diff, out);
  if (diff.style.only_paths) return write_paths(diff, out);
  std::vector<const RowChange*> by_self;
  by_self.reserve(comparison.rows.size());
  for (const RowChange& row : comparison.rows) by_self.push_back(&row);
  write_changes(diff, std::move(by_self), &RowChange::self, "Self cost", out);
  if (diff.style.is_quiet) return;  // Without headings, nothing would tell the tables apart.
  if (comparison.has_totals) {
    write_changes(diff, comparison.by_total, &RowChange::total, "Total cost, with callees", out);
  }
  if (comparison.paths && !comparison.paths->empty()) write_paths(diff, out);
}

}  // namespace hotline::text
