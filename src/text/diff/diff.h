// A comparison as text, JSON and CSV.
#pragma once

#include <span>
#include <string>

#include "analysis/diff/comparison.h"
#include "base/output.h"
#include "text/table.h"

namespace hotline::text {

struct DiffStyle {
  bool shows_noise = false;  // In text; the other formats have every row.
  bool only_paths = false;
  bool is_quiet = false;
  TableStyle table;
};

struct Diff {
  const analysis::Comparison& comparison;
  const analysis::ComparedEvent& event;
  const analysis::Grouping& grouping;
  const DiffStyle& style;
};

void write_diff_text(const Diff& diff, Output& out);
void write_diff_json(const Diff& diff, std::span<const std::string> warnings, Output& out);
void write_diff_csv(const Diff& diff, Output& out);

// The rest is in wording.cpp, and is not yet printable.

// The values of a row's keys; just the function, under the usual ones.
std::string row_name(const analysis::RowLabel& label, const analysis::Grouping& grouping);
// "parse rose by 1.20 s, from 600 ms to 1.80 s".
std::string describe_rise(const Diff& diff, const analysis::RowChange& row);
// What the intervals cover.
std::string describe_intervals(const analysis::Comparison& comparison);
// What was compared with what, where the names differ.
std::vector<std::string> describe_matches(const Diff& diff);

// Three digits and a unit: "1.20 s", "35.0 M". A change has its sign.
std::string amount_text(double amount, EventUnit unit);
std::string change_text(double change, EventUnit unit);

}  // namespace hotline::text
