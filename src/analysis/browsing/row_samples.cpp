#include "analysis/browsing/row_samples.h"

#include <algorithm>
#include <map>

namespace hotline::analysis {
namespace {

std::vector<uint32_t> cpus_beside(Key key, const Profile& profile, const Filter& filter,
                                  uint32_t cpu) {
  std::vector<uint32_t> cpus;
  for (uint32_t other = 0; other < profile.origin.cpus.size(); ++other) {
    const bool is_wanted = filter.cpus.empty() || std::ranges::count(filter.cpus, other) > 0;
    if (is_wanted && place_of(key, profile, other) == place_of(key, profile, cpu))
      cpus.push_back(other);
  }
  return cpus;
}

std::vector<TimeRange> within(std::vector<TimeRange> ranges, TimeRange bounds) {
  if (ranges.empty()) return {bounds};
  for (TimeRange& range : ranges) {
    range = {std::max(range.begin, bounds.begin), std::min(range.end, bounds.end)};
  }
  return ranges;
}

}  // namespace

Filter filter_of_row(const Profile& profile, Filter filter, const Grouping& grouping,
                     const ReportRow& row, bool in_own_code) {
  const Context& context = row.context;
  const bool has_id = grouping.has(Key::Process) || grouping.has(Key::Thread);
  if (has_id || grouping.has(Key::Host)) filter.hosts = {profile.host_of(context.thread)};
  if (grouping.has(Key::Comm)) filter.comms = {profile.threads[context.thread].name};
  if (grouping.has(Key::Process)) filter.pids = {profile.threads[context.thread].pid};
  if (grouping.has(Key::Thread)) filter.tids = {profile.threads[context.thread].tid};
  for (const Key key : {Key::Socket, Key::Die, Key::Core, Key::Node}) {
    if (grouping.has(key)) filter.cpus = cpus_beside(key, profile, filter, context.cpu);
  }
  if (grouping.has(Key::Cpu)) filter.cpus = {context.cpu};
  if (grouping.has(Key::Time)) {
    filter.times = within(filter.times, {context.time, context.time + grouping.time_step});
  }
  if (!in_own_code || row.branch != nullptr) return filter;
  if (row.code.module.valid()) filter.dsos = {profile.modules[row.code.module].name};
  if (row.code.function.valid()) {
    filter.symbols = {profile.functions[row.code.function].name};
  }
  return filter;
}

std::optional<ThreadId> heaviest_task(const Profile& profile, const Filter& filter,
                                      const Grouping& grouping, const ReportRow& row, Key key) {
  const auto heaviest = [](std::span<const Row> rows) -> std::optional<ThreadId> {
    if (rows.empty()) return std::nullopt;
    return std::ranges::max(rows, {}, [](const Row& each) { return each.cost.total.period; })
        .context.thread;
  };
  const Selection own(profile, filter_of_row(profile, filter, grouping, row, true));
  if (const auto task = heaviest(aggregate(own, {{key}}))) return task;
  // It is only a caller.
  const Selection wider(profile, filter_of_row(profile, filter, grouping, row, false));
  const bool by_function = row.code.function.valid();
  std::vector<Row> rows =
      aggregate(wider, {{key, by_function ? Key::Function : Key::Module}}, StackView{});
  std::erase_if(rows, [&](const Row& each) {
    return by_function ? each.code.function != row.code.function : each.code != row.code;
  });
  return heaviest(rows);
}

FunctionId host_of(const Profile& profile, FunctionId function) {
  if (profile.functions[function].kind != FunctionKind::Inlined) return function;
  std::map<FunctionId, size_t> places;
  for (const Location& location : profile.locations) {
    if (std::ranges::count(profile.source_frames_of(location), function, &SourceFrame::function) >
        0) {
      ++places[location.function];
    }
  }
  return std::ranges::max_element(places, {}, [](const auto& host) { return host.second; })->first;
}

bool is_of_one_build(const Profile& profile, FunctionId function) {
  const ModuleId first = profile.functions[function].module;
  const Module& own = profile.modules[first];
  return std::ranges::all_of(profile.locations, [&](const Location& location) {
    if (location.function != function || location.module == first) return true;
    const Module& other = profile.modules[location.module];
    return !own.build_id.empty() && other.build_id == own.build_id &&
           other.anchor_address == own.anchor_address;
  });
}

}  // namespace hotline::analysis
