#include "cli/capture/target_options.h"

#include <algorithm>

namespace hotline::cli {
namespace {

OptionAction append_task_ids(std::vector<int32_t>& ids) {
  return [&ids](std::string_view list) {
    // White space separates too, as in -p "$(pidof app)".
    const std::vector<std::string_view> words = split_words(list, ", \n");
    if (words.empty()) fail_usage("the list is empty");
    for (const std::string_view word : words) {
      ids.push_back(number_value<int32_t>(word));
      if (ids.back() <= 0) fail_usage("'{}' is not the id of a task", word);
    }
  };
}

}  // namespace

OptionTable target_options(host::Target& target) {
  const auto store_cpus = [&target](std::string_view list) {
    target.cpus = parse_cpu_list(list);
    if (target.cpus.empty()) fail_usage("the list is empty");
  };
  // An empty name keeps its place: that event has no cgroup.
  const auto append_cgroups = [&target](std::string_view list) {
    for (size_t begin = 0; begin <= list.size();) {
      const size_t end = std::min(list.find(',', begin), list.size());
      target.cgroups.emplace_back(trim(list.substr(begin, end - begin)));
      begin = end + 1;
    }
  };
  return {
      {"-p, --pid PIDS", "Watch these running processes", append_task_ids(target.pids)},
      {"-t, --tid TIDS", "Watch these running threads", append_task_ids(target.tids)},
      {"-a, --all-cpus", "Watch every CPU", set(target.all_cpus)},
      {"-C, --cpu CPUS", "Watch these CPUs, such as 0-3,8", store_cpus},
      {"-G, --cgroup NAMES", "Watch one cgroup, or one for each event", append_cgroups},
  };
}

}  // namespace hotline::cli
