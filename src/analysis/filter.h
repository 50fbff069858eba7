// Which samples to look at. A Filter is a plain value that can be edited, compared and kept for
// undo; a Selection is one compiled against a Profile, and is what every analysis starts from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/time_ranges.h"
#include "analysis/weight.h"
#include "profile/profile.h"

namespace hotline::analysis {

// A sample must match one entry of each list that is not empty.
struct Filter {
  // The scope: the samples that make up 100%.
  std::vector<EventId> events;
  std::vector<TimeRange> times;
  std::vector<uint32_t> cpus;

  // The focus: the part of the scope that is shown.
  std::vector<std::string> hosts;
  std::vector<std::string> comms;
  std::vector<int32_t> pids;
  std::vector<int32_t> tids;
  std::vector<std::string> dsos;     // Where the sample was taken: a module's name or path.
  std::vector<std::string> symbols;  // Likewise; see function_is_called().

  // Without the lists that go by where a sample was taken.
  Filter in_any_code() const {
    Filter wider = *this;
    wider.dsos.clear();
    wider.symbols.clear();
    return wider;
  }
  bool operator==(const Filter&) const = default;
};

// True for its name, with or without parameters, and for its linker symbol.
bool function_is_called(const Function& function, std::string_view name);

// Borrows the profile. Any number of threads may use it at once.
class Selection {
 public:
  explicit Selection(const Profile& profile, const Filter& filter = {});

  const Profile& profile() const { return *profile_; }

  bool is_empty() const;
  bool contains(size_t row) const { return takes_all_ || (in_scope(row) && in_focus(row)); }

  bool in_scope(size_t row) const {
    const Samples& samples = profile_->samples;
    return events_.has(samples.event[row].value) && has_cpu(samples.cpu[row]) &&
           has_time(samples.time[row]);
  }

  // What a row adds to a sum.
  Weight weight_of(size_t row) const {
    const Samples& samples = profile_->samples;
    return {counts_.empty() ? samples.count_of(row) : counts_[row], samples.period[row]};
  }
  // Each row then counts as that many samples. It is borrowed.
  void count_as(std::span<const uint64_t> counts) { counts_ = counts; }

  // For what is not a sample, such as a task event.
  bool has_thread(ThreadId thread) const { return threads_.has(thread.value); }
  bool has_location(LocationId location) const { return locations_.has(location.value); }
  bool has_cpu(uint32_t cpu) const {
    return cpus_.empty() || std::ranges::binary_search(cpus_, cpu);
  }
  bool has_time(Time time) const {
    return times_.empty() ||
           std::ranges::any_of(times_, [time](TimeRange range) { return range.contains(time); });
  }

 private:
  // Some rows of a table; all of them while `flags` is empty.
  struct Subset {
    std::vector<uint8_t> flags;
    bool has(uint32_t index) const { return flags.empty() || flags[index] != 0; }
  };

  bool in_focus(size_t row) const {
    const Samples& samples = profile_->samples;
    return has_thread(samples.thread[row]) && locations_.has(samples.location[row].value);
  }

  const Profile* profile_;
  bool takes_all_;
  std::vector<TimeRange> times_;
  std::vector<uint32_t> cpus_;
  Subset events_;
  Subset threads_;
  Subset locations_;
  std::span<const uint64_t> counts_;
};

struct EventWeight {
  Weight in_scope;
  Weight selected;
};

Table<EventId, EventWeight> weigh_events(const Selection& selection);

}  // namespace hotline::analysis
