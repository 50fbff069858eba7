#include "cli/report/report_options.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "analysis/time_ranges.h"
#include "cli/common_options.h"

namespace hotline::cli {
namespace {

using analysis::Direction;
using analysis::EventLayout;
using analysis::Field;
using analysis::Key;
using analysis::Measure;
using text::GraphMode;
using text::GraphValue;

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

// The first entry that `word` abbreviates, as perf has it: "sym" for "symbol".
template <typename T, size_t N>
const Named<T>* find_named(const std::array<Named<T>, N>& table, std::string_view word) {
  const std::string lower = absl::AsciiStrToLower(std::string(word));
  const auto found =
      std::ranges::find_if(table, [&](const auto& entry) { return entry.name.starts_with(lower); });
  return found == table.end() ? nullptr : &*found;
}

constexpr auto kFields = std::to_array<Named<Field>>({
    {"comm", Key::Comm},
    {"pid", Key::Thread},
    {"tid", Key::Thread},
    {"tgid", Key::Process},
    {"dso", Key::Module},
    {"symbol", Key::Function},
    {"srcline", Key::SourceLine},
    {"srcfile", Key::SourceFile},
    {"cpu", Key::Cpu},
    {"socket", Key::Socket},
    {"die", Key::Die},
    {"core", Key::Core},
    {"node", Key::Node},
    {"time", Key::Time},
    {"host", Key::Host},
    {"overhead", Measure::SelfShare},
    {"overhead_children", Measure::TotalShare},
    {"sample", Measure::Samples},
    {"period", Measure::Period},
    {"dso_from", Key::FromModule},
    {"dso_to", Key::ToModule},
    {"symbol_from", Key::FromFunction},
    {"symbol_to", Key::ToFunction},
    {"srcline_from", Key::FromLine},
    {"srcline_to", Key::ToLine},
    {"addr_from", Key::FromAddress},
    {"addr_to", Key::ToAddress},
    {"mispredict", Key::Mispredicted},
    {"cycles", Key::Cycles},
    {"abort", Key::Aborted},
    {"in_tx", Key::InTransaction},
});
constexpr auto kGraphModes = std::to_array<Named<std::optional<GraphMode>>>({
    {"graph", GraphMode::Graph},
    {"flat", GraphMode::Flat},
    {"fractal", GraphMode::Fractal},
    {"folded", GraphMode::Folded},
    {"none", std::nullopt},
});
constexpr auto kDirections = std::to_array<Named<Direction>>({
    {"caller", Direction::ToCallees},
    {"callee", Direction::ToCallers},
});
constexpr auto kGraphValues = std::to_array<Named<GraphValue>>({
    {"percent", GraphValue::Percent},
    {"period", GraphValue::Period},
    {"count", GraphValue::Count},
});

template <typename... Tables>
std::vector<std::string_view> names_in(const Tables&... tables) {
  std::vector<std::string_view> names;
  (std::ranges::transform(tables, std::back_inserter(names),
                          [](auto& entry) { return entry.name; }),
   ...);
  return names;
}

std::vector<size_t> width_values(std::string_view list) {
  std::vector<size_t> widths;
  for (const auto word : split_words(list, ",")) widths.push_back(number_value<uint16_t>(word));
  return widths;
}

}  // namespace

OptionTable ReportOptions::options() { return row_options() + layout_options() + branch_options(); }

OptionTable ReportOptions::row_options() {
  analysis::ReportQuery& query = plan_.query;
  return OptionTable{
             {"-s, --sort KEYS",
              "Group by comm, pid, tid, tgid, dso, symbol, srcline, srcfile, cpu, core, die, "
              "socket, "
              "node, time, host",
              Choice{names_in(kFields),
                     [this](std::string_view list) { read_fields(list, sort_); }}},
             {"--children", "Show each row's total with its callees (the default)",
              set(shows_children_)},
             {"--no-children", "Show self cost only", set(shows_children_, false)},
             {"-g, --call-graph [LIST]",
              "graph|flat|fractal|folded|none, THRESHOLD[,LIMIT], caller|callee, "
              "percent|period|count",
              Choice{names_in(kGraphModes, kDirections, kGraphValues),
                     [this](std::string_view list) { read_call_graph(list); }}},
             {"-G, --inverted", "Call graphs run from the callers down",
              set(direction_, Direction::ToCallees)},
         } +
         stack_view_options(plan_.view) +
         OptionTable{
             {"--percent-limit PERCENT", "Leave out rows and call paths below this share",
              [this](std::string_view value) {
                graph_threshold_ = plan_.query.min_percent = percent_value(value);
              }},
             {"--percentage KIND", "absolute (the default), or relative to the filtered samples",
              store_choice<bool>(query.is_relative, {{"absolute", false}, {"relative", true}})},
             {"--symbol-filter TEXT", "Show only rows whose function contains TEXT",
              store_text(query.name_part)},
             {"-U, --hide-unresolved", "Leave out rows of bare addresses",
              set(query.hides_unnamed)},
             {"--group", "Show events side by side", set(query.layout, EventLayout::Together)},
             {"--no-group", "Give each event its own table", set(query.layout, EventLayout::Apart)},
             {"--skip-empty", "Leave out events without samples (always so)", already_so()},
             {"--time-quantum DURATION", "The step of the key 'time' (default 100ms)",
              [this](std::string_view value) {
                plan_.query.grouping.time_step = length_of_time(value, 1);
              }},
         };
}

OptionTable ReportOptions::layout_options() {
  text::ReportStyle& style = plan_.style;
  return {
      {"--stdio", "Print text, also on a terminal", already_so()},
      {"--format FORMAT", "text, json, csv or folded",
       store_choice<ReportFormat>(plan_.format, {{"text", ReportFormat::Text},
                                                 {"json", ReportFormat::Json},
                                                 {"csv", ReportFormat::Csv},
                                                 {"folded", ReportFormat::Folded}})},
      {"-n, --show-nr-samples", "Add a column of sample counts", set(shows_samples_)},
      {"--show-total-period", "Add a column of periods", set(shows_period_)},
      {"-F, --fields LIST", "The columns: keys, overhead, overhead_children, sample, period",
       Choice{names_in(kFields), [this](std::string_view list) { read_fields(list, fields_); }}},
      {"-H, --hierarchy", "Nest the rows, a level for each key", set(plan_.query.is_hierarchy)},
      {"-q, --quiet", "Print no headings", set(style.is_quiet)},
      column_separator_option(style.table.separator),
      {"-w, --column-widths LIST", "Fix the widths of the columns",
       [&style](std::string_view list) { style.table.widths = width_values(list); }},
      {"--ns", "Show times in nanoseconds", set(style.labels.nanoseconds)},
      {"--full-source-path", "Show source files with their folders",
       set(style.labels.full_source_paths)},
      {"--demangle", "Show C++ and Rust names as written (the default)",
       set(style.labels.demangles)},
      {"--no-demangle", "Show the linker's symbols", set(style.labels.demangles, false)},
  };
}

OptionTable ReportOptions::branch_options() {
  const auto choose = [this](BranchView view) {
    return [this, view](std::string_view) {
      // The other views use branch records anyway, so -b adds nothing to them.
      BranchView& chosen = plan_.branches;
      if (chosen > BranchView::Entries && view > BranchView::Entries && view != chosen) {
        fail_usage("--total-cycles and --branch-history exclude each other");
      }
      chosen = std::max(chosen, view);
    };
  };
  return {
      {"-b, --branch-stack",
       "Count branch entries; adds the keys dso, symbol, srcline and addr with _from or _to, "
       "mispredict, cycles, abort and in_tx",
       choose(BranchView::Entries)},
      {"--no-branch-stack", "Do not read branch records", set(plan_.branches, BranchView::Off)},
      {"--total-cycles", "List the paths between branches by their cycles",
       choose(BranchView::TotalCycles)},
      {"--branch-history", "Show the branches that led to each row", choose(BranchView::History)},
  };
}

void ReportOptions::read_fields(std::string_view list, std::vector<Field>& fields) {
  fields.clear();
  if (list.starts_with('+')) {
    if (&fields == &fields_) fields.emplace_back(Measure::SelfShare);
    fields.insert(fields.end(), {Key::Comm, Key::Module, Key::Function});
  }
  for (const std::string_view word : split_words(list, "+, ")) {
    const Named<Field>* const field = find_named(kFields, word);
    if (field == nullptr) {
      std::string known;
      for (const auto& entry : kFields) known += fmt::format(" {}", entry.name);
      fail_usage("there is no key '{}'; the keys are{}", word, known);
    }
    if (field->name == "tid") plan_.style.labels.calls_threads_pid = false;
    fields.push_back(field->value);
  }
  if (fields.empty()) fail_usage("the list is empty");
}

void ReportOptions::read_call_graph(std::string_view list) {
  shows_graphs_ = true;
  size_t numbers = 0;
  for (const std::string_view word : split_words(list, ",")) {
    if (const auto* mode = find_named(kGraphModes, word)) {
      shows_graphs_ = mode->value.has_value();
      plan_.style.graph.mode = mode->value.value_or(GraphMode::Graph);
    } else if (const auto* direction = find_named(kDirections, word)) {
      direction_ = direction->value;
    } else if (const auto* value = find_named(kGraphValues, word)) {
      plan_.style.graph.value = value->value;
    } else if (std::string_view("function").starts_with(word)) {
      continue;
    } else if (absl::ascii_isalpha(word[0]) || numbers == 2) {
      fail_usage("'{}' is not supported; see --help for what is", word);
    } else if (numbers++ == 0) {
      graph_threshold_ = percent_value(word);
    } else {
      const auto limit = number_value<uint32_t>(word);
      plan_.style.graph.limit = limit == 0 ? UINT32_MAX : limit;
    }
  }
}

}  // namespace hotline::cli
