#include "cli/stat/stat_options.h"

#include "cli/capture/target_options.h"
#include "cli/common_options.h"

namespace hotline::cli {
namespace {

using events::AggregationMode;
using Millis = capture::RunOptions::Millis;

OptionAction append_words(std::vector<std::string>& target) {
  return [&target](std::string_view list) {
    if (trim(list).empty()) fail_usage("the list is empty");
    for (const std::string_view word : split_words(list, ",")) target.emplace_back(word);
  };
}

OptionAction store_millis(Millis& target, int32_t least) {
  return [&target, least](std::string_view text) {
    target = Millis(number_value<int32_t>(text));
    if (target.count() < least) fail_usage("it must be at least {}", least);
  };
}

int32_t cache_level_of(std::string_view text) {
  if (text.empty()) return 0;
  const auto level = parse_number<int32_t>(text.substr(text[0] == 'L' || text[0] == 'l' ? 1 : 0));
  if (!level || *level < 1 || std::cmp_greater(*level, kCacheLevels)) {
    fail_usage("'{}' is not a cache level from L1 to L{}", text, kCacheLevels);
  }
  return *level;
}

OptionTable event_options(events::EventRequest& request) {
  const auto store_filter = [&request](std::string_view text) {
    if (request.lists.empty()) fail_usage("it must follow an -e");
    std::string& filter = request.lists.back().filter;
    filter = filter.empty() ? std::string(text) : fmt::format("({}) && ({})", filter, text);
  };
  const auto store_topdown = [&request](std::string_view text) {
    const uint32_t level = text.empty() ? 1 : number_value<uint32_t>(text);
    if (level > 2) fail_usage("the deepest level is 2; for more, use --metric-table with -M");
    request.topdown_level = std::max({request.topdown_level, level, 1U});
  };
  const auto store_levels = [&request](std::string_view levels) {
    return [&request, levels](std::string_view) {
      if (!request.levels.empty() && request.levels != levels)
        fail_usage("--all-user and --all-kernel exclude each other");
      request.levels = levels;
    };
  };
  return {
      {"-e, --event EVENTS", "What to count; see hotline list",
       [&request](std::string_view text) { request.lists.push_back({std::string(text)}); }},
      {"--filter FILTER", "A condition on the tracepoint before it", store_filter},
      {"-d, --detailed", "Add cache events; up to -ddd",
       [&request](std::string_view) { ++request.detail; }},
      {"-n, --null", "Count nothing; only take the time", set(request.nothing)},
      {"-g, --group", "Count all events as one group", set(request.one_group)},
      {"--all-user", "Count in user code alone", store_levels("u")},
      {"--all-kernel", "Count in the kernel alone", store_levels("k")},
      {"--cputype KIND", "On a hybrid CPU, count on one kind of core",
       offer("core atom", store_text(request.core_kind))},
      {"--topdown", "Sort the pipeline's slots into four classes", store_topdown},
      {"--td-level N", "The depth of --topdown, 1 or 2", offer("1 2", store_topdown)},
      {"--metric-no-group", "Do not count a metric's events as a group",
       set(request.group_metrics, false)},
  };
}

OptionTable mode_options(std::optional<events::Aggregation>& aggregation) {
  const auto choose = [&aggregation](AggregationMode mode) {
    return [&aggregation, mode](std::string_view level) {
      aggregation = {mode, cache_level_of(level)};
    };
  };
  using enum AggregationMode;
  return {
      {"-A, --no-aggr", "A row for each CPU", choose(Cpu)},
      {"--per-thread", "A row for each thread", choose(Thread)},
      {"--per-core", "A row for each core", choose(Core)},
      {"--per-cluster", "A row for each cluster of cores", choose(Cluster)},
      {"--per-cache[=LEVEL]", "A row for each cache: L1 to L4 (default: the last)",
       offer("L1 L2 L3 L4", choose(Cache))},
      {"--per-die", "A row for each die", choose(Die)},
      {"--per-socket", "A row for each socket", choose(Socket)},
      {"--per-node", "A row for each NUMA node", choose(Node)},
  };
}

OptionTable format_options(text::StatStyle& style) {
  const auto choose = [&style](text::Format format) {
    if (style.format != text::Format::Text && style.format != format)
      fail_usage("-x and -j exclude each other");
    style.format = format;
  };
  const auto store_separator = [&style, choose](std::string_view separator) {
    if (separator.empty()) fail_usage("the separator is empty");
    choose(text::Format::Csv);
    style.separator = separator_value(separator);
  };
  return {
      {"-x, --field-separator SEP", "Print CSV with this separator", store_separator},
      {"-j, --json-output", "Print a JSON object on each line",
       [choose](std::string_view) { choose(text::Format::Json); }},
      {"--format FORMAT", "text, csv (as -x,) or json (as -j)",
       store_choice(style.format, {{"text", text::Format::Text},
                                   {"csv", text::Format::Csv},
                                   {"json", text::Format::Json}})},
      {"--metric-only", "Print metrics in columns, and no counts", set(style.metric_only)},
      {"-B, --big-num", "Put commas between thousands", set(style.big_numbers)},
      {"--no-big-num", "Do not (the default)", set(style.big_numbers, false)},
      {"--interval-clear", "Clear the screen before each interval", set(style.clear_screen)},
      {"--no-csv-summary", "Leave out the word that marks --summary in CSV",
       set(style.marks_summary, false)},
  };
}

}  // namespace

OptionTable StatOptions::counting_options() {
  return event_options(request) + target_options(scope.target) +
         OptionTable{
             {"--for-each-cgroup NAMES", "Count every event in each; a name may be a regex",
              append_words(scope.each_cgroup)},
             {"-i, --no-inherit", "Do not count child tasks", set(run.inherit, false)},
             {"-I, --interval-print MS", "Print counts at this interval",
              store_millis(run.interval, 0)},
             {"--interval-count N", "Stop after N intervals", store_number(run.interval_count)},
             {"-D, --delay MS", "Start counting after this time; -1 waits for --control",
              store_millis(run.delay, -1)},
             {"--timeout MS", "Stop counting, and the command, after this time",
              store_millis(run.timeout, 0)},
             {"--control SPEC", "Take enable and disable from fd:CTL[,ACK] or fifo:CTL[,ACK]",
              [this](std::string_view spelling) { run.control = &control.emplace(spelling); }},
             {"-r, --repeat N", "Run N times, and print means with their error; 0 for ever",
              store_number(repeats)},
             {"--table", "With -r, list each run's time", set(style.lists_each_run)},
             {"--pre COMMAND", "A shell command to run before each run",
              store_text(before_each_run)},
             {"--post COMMAND", "A shell command to run after each run",
              store_text(after_each_run)},
             {"-S, --sync", "Call sync() before each run", set(sync)},
         };
}

OptionTable StatOptions::showing_options() {
  return mode_options(aggregation) +
         OptionTable{
             {"--percore-show-thread", "With -A, show a percore event on each of a core's CPUs",
              set(counts.per_core_on_each_thread)},
             {"--no-merge", "A row for each uncore box", set(counts.merge_boxes, false)},
             {"--hybrid-merge", "One row for all kinds of core", set(counts.merge_cores)},
             {"--scale", "Scale multiplexed counts up (the default)", set(scale)},
             {"--no-scale", "Show multiplexed counts as they were read", set(scale, false)},
             {"-M, --metrics METRICS", "Metrics, or groups of them; see hotline list metric",
              append_words(request.metrics)},
             {"--metric-table PATH", "More metrics and events: a JSON file of perf's, or a folder",
              append_text(request.tables)},
             {"--summary", "After the intervals, print the totals", set(summary)},
         } +
         format_options(style);
}

OptionTable StatOptions::output_options(bool with_path) {
  OptionTable table{
      {"--append", "Add to the file of -o", set(append)},
      {"--log-fd N", "Print to this descriptor", store_number(log_descriptor)},
      {"--quiet", "Print no counts", set(quiet)},
      {"-v, --verbose", "Show each event's encoding, and every reason for a missing count",
       set(verbose)},
  };
  if (with_path)
    table.insert(table.begin(), {"-o, --output FILE", "Print to this file, not to standard error",
                                 store_text(output_path)});
  return table;
}

void StatOptions::settle_showing() const {
  if (log_descriptor && !output_path.empty()) fail_usage("-o and --log-fd exclude each other");
}

void StatOptions::settle_scope() {
  host::Target& target = scope.target;
  if (run.command.empty() && !target.has_tasks() && target.cpus.empty()) target.all_cpus = true;
  target.check();
  if (target.has_tasks() && !target.cpus.empty()) fail_usage("-C cannot be combined with -p or -t");
  if (!scope.each_cgroup.empty() && !target.is_system_wide()) fail_usage("cgroups need -a or -C");
  if (!scope.each_cgroup.empty() && !target.cgroups.empty())
    fail_usage("-G and --for-each-cgroup exclude each other");

  counts.scale = scale.value_or(true);
  counts.aggregation = aggregation.value_or(events::Aggregation());
  if (counts.aggregation.mode == AggregationMode::Thread) {
    if (scope.follows_workload() || !target.cpus.empty())
      fail_usage("--per-thread needs -p, -t or -a");
    if (!target.cgroups.empty() || !scope.each_cgroup.empty())
      fail_usage("--per-thread cannot be combined with cgroups");
    counts.hide_zeros = scope.each_thread = target.all_cpus;
  } else if (aggregation && !target.is_system_wide()) {
    fail_usage("counts for each CPU, core, die, socket or node need -a or -C");
  }
}

void StatOptions::settle_counting(std::span<const std::string> command) {
  run.command = command;
  settle_showing();
  settle_scope();
  const bool has_intervals = run.interval.count() > 0;
  if (!has_intervals && run.interval_count > 0) fail_usage("--interval-count needs -I");
  if (repeats != 1 && has_intervals) fail_usage("-r and -I exclude each other");
  if (repeats != 1 && command.empty() && run.timeout.count() == 0)
    fail_usage("-r needs a command, or --timeout");
  if (style.lists_each_run && repeats < 2) fail_usage("--table needs -r 2 or more");
  if (run.delay.count() < 0 && !control)
    fail_usage("-D -1 needs --control, or nothing would be counted");
  if (request.nothing && (!request.lists.empty() || request.has_metrics()))
    fail_usage("-n counts nothing; leave out -e and -M");
  style.has_variance = repeats > 1;
  if (request.topdown_level > 0 && request.lists.empty()) style.metric_only = true;
}

}  // namespace hotline::cli
