// The kernel's side of a CounterSet: opens, switches and reads its counters. A counter that cannot
// be opened is marked so, with the reason, and the others go on.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "events/counters.h"
#include "host/perf_event.h"
#include "host/system.h"

namespace hotline::capture {

struct OpenOptions {
  bool inherit = true;
  bool start_at_exec = false;    // Counters on tasks start by themselves.
  bool switched_singly = false;  // Events may be switched by name, so only the user groups them.
};

class OpenCounters {
 public:
  // All start switched off. Throws if the target cannot be watched at all.
  OpenCounters(const host::System& system, events::CounterSet& set, const OpenOptions& options);

  // Switches on those that do not start by themselves.
  void start() const;
  // Switches the groups with an event of this name, or all for "". False if there is none.
  bool switch_to(bool on, std::string_view name = "") const;
  // Updates the running total of each site that can be read.
  void read(std::span<events::Count> totals);

 private:
  // Counters that the kernel schedules together. Their sites are the same; the first leads.
  using Group = std::vector<size_t>;
  struct Failure {
    int error = 0;
    host::EventScope scope;
  };

  std::optional<size_t> group_to_join(size_t counter) const;
  void open(size_t counter);
  std::optional<Failure> open_with_fallbacks(size_t counter, const Group* group);
  std::optional<Failure> open_sites(size_t counter, const perf_event_attr& attr,
                                    const Group* group);
  void break_up(size_t group);
  std::string explain(const perf_event_attr& attr, const Failure& failure);
  void give_up(size_t counter, const Failure& failure);
  void switch_group(const Group& group, bool on) const;
  void read_together(const Group& group, std::span<events::Count> totals);

  const host::System& system_;
  events::CounterSet& set_;
  OpenOptions options_;
  std::map<std::string, Descriptor> cgroups_;
  std::vector<Descriptor> descriptors_;  // By site; empty where a task has ended.
  std::vector<Group> groups_;
  std::vector<uint64_t> buffer_;
  std::string why_missing_;
};

}  // namespace hotline::capture
