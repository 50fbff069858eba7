#include "cli/diff_options.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <limits>

#include "cli/common_options.h"
#include "cli/input/same_file.h"

namespace hotline::cli {
namespace {

using analysis::ChangeOrder;
using analysis::Key;

constexpr auto kKeyNames = std::to_array<std::string_view>(
    {"comm", "pid", "tid", "dso", "symbol", "srcline", "srcfile", "cpu"});
constexpr auto kOrderNames =
    std::to_array<std::string_view>({"delta-abs", "delta", "ratio", "cycles"});

std::vector<Key> read_keys(std::string_view list) {
  constexpr std::array kKeys{Key::Comm,     Key::Thread,     Key::Thread,     Key::Module,
                             Key::Function, Key::SourceLine, Key::SourceFile, Key::Cpu};
  std::vector<Key> keys;
  for (const std::string_view word : split_words(list, ", ")) {
    const auto* const whole = std::ranges::find_if(kKeyNames, [&](std::string_view name) {
      return absl::StartsWithIgnoreCase(std::string(name), std::string(word));
    });
    const Key key = kKeys[choice_index(whole == kKeyNames.end() ? word : *whole, kKeyNames)];
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  if (keys.empty()) fail_usage("the list is empty");
  return keys;
}

}  // namespace

OptionTable DiffOptions::options(OptionTable shared) {
  std::erase_if(shared, [](const Option& option) { return option.spelling.starts_with("-i,"); });
  for (Option& option : shared) {
    if (option.spelling.starts_with("-c,")) {
      option.spelling = "-C, --comms LIST";
    } else if (option.spelling.starts_with("-C,")) {
      option.spelling = "--cpu LIST";
    }
  }
  const auto compute = [this](std::string_view value) {
    constexpr std::array kOrders{ChangeOrder::Size, ChangeOrder::Rise, ChangeOrder::Ratio,
                                 ChangeOrder::Size};
    const size_t choice = choice_index(value, kOrderNames);
    query.order = kOrders[choice];
    style.only_paths = kOrderNames[choice] == "cycles";
  };
  return OptionTable{
             {"--before FILE", "A run before the change; may be repeated", append_text(before)},
             {"--after FILE", "A run after it; may be repeated", append_text(after)},
             {"--fail-above PERCENT",
              "Exit with 3 if a function surely rose, by over PERCENT of itself and 1% of all",
              [this](std::string_view value) {
                fail_above = percent_value(value, std::numeric_limits<double>::max());
              }},
             format_option(format),
             {"--html PAGE", "Also write a differential flame graph", store_text(page_path)},
             {"--all", "List the changes within noise too", set(style.shows_noise)},
             {"-c, --compute KIND",
              "Order by delta-abs (the default), delta or ratio; cycles shows only paths",
              Choice{{kOrderNames.begin(), kOrderNames.end()}, compute}},
             {"-s, --sort KEYS", "Group by comm, pid, tid, dso, symbol, srcline, srcfile, cpu",
              Choice{{kKeyNames.begin(), kKeyNames.end()},
                     [this](std::string_view list) { query.grouping.keys = read_keys(list); }}},
             {"--children", "Compare totals with callees too (the default)", set(query.totals)},
             {"--no-children", "Compare self cost only", set(query.totals, false)},
             {"-b, --baseline-only", "Leave out what is new", set(query.only_in_baseline)},
             {"-p, --period", "Show absolute costs (always so)", already_so()},
             {"-q, --quiet", "Print the rows of the first table alone", set(style.is_quiet)},
             column_separator_option(style.table.separator),
         } +
         shared;
}

void DiffOptions::settle_sides(std::span<const std::string> operands) {
  if (!before.empty() || !after.empty()) {
    if (!operands.empty())
      fail_usage("'{}' needs a --before or an --after of its own", operands[0]);
    if (before.empty() || after.empty()) fail_usage("give both --before and --after");
    refuse_repeats(before);
    refuse_repeats(after);
    return;
  }
  if (operands.size() > 2) fail_usage("give two recordings, or each with --before or --after");
  before.push_back(operands.size() == 2 ? operands.front() : "perf.data.old");
  after.push_back(operands.empty() ? "perf.data" : operands.back());
}

}  // namespace hotline::cli
