#include "cli/input/filter_options.h"

#include <algorithm>

#include "analysis/event_sets.h"
#include "base/file.h"
#include "base/utf8.h"
#include "profile/seconds.h"

namespace hotline::cli {
namespace {

// Commas within brackets belong to a name: std::map<int, int>::find.
std::vector<std::string_view> split_names(std::string_view list) {
  std::vector<std::string_view> names;
  size_t begin = 0;
  int depth = 0;
  for (size_t at = 0; at <= list.size(); ++at) {
    if (at == list.size() || (list[at] == ',' && depth == 0)) {
      const std::string_view name = trim(list.substr(begin, at - begin));
      if (!name.empty()) names.push_back(name);
      begin = at + 1;
    } else if (list[at] == '(' || list[at] == '<') {
      const std::string_view before = list.substr(0, at);
      const bool is_operator = before.ends_with("operator") || before.ends_with("operator<");
      if (list[at] == '(' || !is_operator) ++depth;
    } else if (list[at] == ')' || list[at] == '>') {
      depth = std::max(0, depth - 1);
    }
  }
  return names;
}

// As in perf, the entry file://PATH stands for the lines of that file.
std::vector<std::string> read_list(std::string_view list) {
  constexpr std::string_view kFile = "file://";
  std::vector<std::string> entries;
  for (const std::string_view name : split_names(list)) {
    if (!name.starts_with(kFile)) {
      entries.emplace_back(name);
      continue;
    }
    const FileBytes file = FileBytes::of_input(std::string(name.substr(kFile.size())));
    const std::string_view text = without_byte_order_mark(file.text());
    for (const std::string_view line : split_words(text, "\r\n")) entries.emplace_back(line);
  }
  if (entries.empty()) fail_usage("the list is empty");
  return entries;
}

OptionAction append_names(std::vector<std::string>& names) {
  return [&names](std::string_view list) {
    std::ranges::move(read_list(list), std::back_inserter(names));
  };
}

OptionAction append_ids(std::vector<int32_t>& ids) {
  return [&ids](std::string_view list) {
    for (const std::string& entry : read_list(list)) {
      // White space separates too, as in --pid "$(pidof app)".
      for (const auto id : split_words(entry, " \n")) ids.push_back(number_value<int32_t>(id));
    }
  };
}

// "" if some row of the table answers to one of the names.
template <typename Rows, typename Answers>
std::string missing_name(std::string_view what, const std::vector<std::string>& names,
                         const Rows& rows, Answers answers) {
  if (names.empty()) return "";
  std::vector<std::string_view> known;
  for (const auto& row : rows) {
    if (std::ranges::any_of(names, [&](const auto& name) { return answers(row, name); })) return "";
    known.emplace_back(row.name);
  }
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
  return fmt::format("no sample is in a {} called '{}'{}", what, names[0],
                     suggest_nearest(names[0], known));
}

}  // namespace

OptionTable FilterOptions::options() {
  return {
      {"-c, --comms LIST", "Only threads with these names", append_names(filter_.comms)},
      {"-d, --dsos LIST", "Only samples taken in these modules", append_names(filter_.dsos)},
      {"-S, --symbols LIST", "Only samples taken in these functions",
       append_names(filter_.symbols)},
      {"--pid LIST", "Only these processes", append_ids(filter_.pids)},
      {"--tid LIST", "Only these threads", append_ids(filter_.tids)},
      {"-C, --cpu LIST", "Only these CPUs, such as 0-3,8",
       [this](std::string_view list) {
         const std::vector<uint32_t> cpus = parse_cpu_list(list);
         filter_.cpus.insert(filter_.cpus.end(), cpus.begin(), cpus.end());
       }},
      {"--time RANGES", "Only START,STOP in seconds (+N: since the start), 10%/2 or 0%-25%",
       [this](std::string_view text) {
         // Mistakes show before the recording is loaded; only "+N" has to wait for it.
         if (text.find('+') == std::string_view::npos) analysis::parse_time_ranges(text, 0, 0);
         time_ = text;
       }},
      {"--event NAME", "Only this event; may be repeated", append_text(events_)},
  };
}

analysis::Filter FilterOptions::filter(const Profile& profile) const {
  const auto lacks = [&](bool Event::* field) {
    return profile.samples.size() > 0 && std::ranges::none_of(profile.events, field);
  };
  analysis::Filter filter = filter_;
  if (!filter.cpus.empty() && lacks(&Event::has_cpu)) {
    fail("--cpu: the samples do not tell their CPU; record with --sample-cpu or -a");
  }
  if (!time_.empty()) {
    if (lacks(&Event::has_time)) fail("--time: the samples do not tell their time; record with -T");
    filter.times =
        analysis::parse_time_ranges(time_, profile.first_sample_time, profile.last_sample_time);
  }
  for (const std::string& name : events_) {
    std::ranges::copy(analysis::events_called(profile, name), std::back_inserter(filter.events));
  }
  return filter;
}

std::string explain_empty_selection(const Profile& profile, const analysis::Filter& filter) {
  if (profile.samples.size() == 0) return "the recording has no samples";
  if (!analysis::Selection(profile, filter).is_empty()) {
    return "samples match the filter, but the limits on what is shown leave none";
  }
  const auto is_thread = [](const Thread& thread, const auto& name) { return thread.name == name; };
  const auto is_module = [](const Module& module, const auto& name) {
    return module.name == name || module.path == name;
  };
  for (const std::string& line : {missing_name("thread", filter.comms, profile.threads, is_thread),
                                  missing_name("module", filter.dsos, profile.modules, is_module),
                                  missing_name("function", filter.symbols, profile.functions,
                                               analysis::function_is_called)}) {
    if (!line.empty()) return line;
  }
  if (!filter.symbols.empty() && filter == analysis::Filter{.symbols = filter.symbols}) {
    return fmt::format("no sample was taken in '{}' itself: it is only a caller, or inlined",
                       filter.symbols[0]);
  }
  if (filter.times.empty()) return "no sample matches the filter";
  return fmt::format("no sample matches the filter; the samples run from {:.6f} to {:.6f} seconds",
                     in_seconds(profile.first_sample_time), in_seconds(profile.last_sample_time));
}

}  // namespace hotline::cli
