#include <fmt/format.h>

#include <array>
#include <cmath>

#include "text/diff/diff.h"

namespace hotline::text {

using analysis::Key;

std::string amount_text(double amount, EventUnit unit) {
  constexpr std::array<std::string_view, 4> kTimes{" ns", " us", " ms", " s"};
  constexpr std::array<std::string_view, 5> kCounts{"", " K", " M", " G", " T"};
  if (amount == 0) return "0";
  const auto names =
      unit == EventUnit::Nanoseconds ? std::span<const std::string_view>(kTimes) : kCounts;
  size_t scale = 0;
  for (; std::abs(amount) >= 999.5 && scale + 1 < names.size(); ++scale) amount /= 1000;
  const double size = std::abs(amount);
  const bool is_whole = size >= 99.95 || (scale == 0 && size == std::floor(size));
  return fmt::format("{:.{}f}{}", amount, is_whole ? 0 : size >= 9.995 ? 1 : 2, names[scale]);
}

std::string change_text(double change, EventUnit unit) {
  return (change > 0 ? "+" : "") + amount_text(change, unit);
}

std::string row_name(const analysis::RowLabel& label, const analysis::Grouping& grouping) {
  std::vector<std::string> parts;
  for (const Key key : grouping.keys) {
    if (key == Key::Comm) parts.emplace_back(label.comm);
    if (key == Key::Thread) parts.push_back(fmt::to_string(*label.tid));
    if (key == Key::Cpu) parts.push_back(label.cpu ? fmt::to_string(*label.cpu) : "?");
    if (key == Key::Module && !grouping.has(Key::Function)) parts.emplace_back(label.module);
    if (key == Key::Function) parts.emplace_back(label.function);
    if (key == Key::SourceFile) parts.emplace_back(label.file.empty() ? "[unknown]" : label.file);
    if (key != Key::SourceLine) continue;
    parts.push_back(label.line == 0 ? std::string(label.function)
                                    : fmt::format("{}:{}", label.file, label.line));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string describe_rise(const Diff& diff, const analysis::RowChange& row) {
  const auto amount = [&](double value) { return amount_text(value, diff.event.unit); };
  return fmt::format("{} rose by {}, from {} to {}", row_name(row.label, diff.grouping),
                     amount(row.self.change()), amount(row.self.before), amount(row.self.after));
}

std::string describe_intervals(const analysis::Comparison& comparison) {
  if (comparison.has_repeats()) {
    return "The intervals come from the spread between runs, and hold together with 95% "
           "confidence.";
  }
  return "With one run a side, the intervals cover sampling noise only, not the spread between "
         "runs: repeat --before and --after for that.";
}

std::vector<std::string> describe_matches(const Diff& diff) {
  std::vector<std::string> lines;
  const analysis::ComparedEvent& event = diff.event;
  if (!event.left_out.empty()) {
    lines.push_back(fmt::format("this compares {}; --event chooses another, such as {}", event.name,
                                event.left_out[0]));
  }
  if (!event.other_names.empty()) {
    lines.push_back(fmt::format("the events differ: {} is compared with {}", event.name,
                                fmt::join(event.other_names, ", ")));
  }
  if (diff.comparison.ignores_stacks) {
    lines.emplace_back("only some recordings have stacks, so callers are not compared");
  }
  for (const analysis::MatchedModule& module : diff.comparison.matching.modules) {
    if (!module.other_names.empty()) {
      lines.push_back(fmt::format("{} is taken to be a build of {}",
                                  fmt::join(module.other_names, ", "), module.name));
    }
    if (module.is_one_function) {
      lines.push_back(fmt::format(
          "{} is compared as a whole, since one recording has no names for its code", module.name));
    }
  }
  return lines;
}

}  // namespace hotline::text
