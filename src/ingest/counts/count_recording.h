// The counters and rounds in a recording of `stat record`, be it perf's or ours. Everything comes
// from the file: nothing depends on the machine that reads it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/function_ref.h"
#include "events/aggregation.h"
#include "events/counters.h"
#include "perfdata/recording.h"
#include "perfdata/stat_records.h"

namespace hotline::ingest {

bool holds_counts(const perfdata::Recording& recording);

class CountRecording {
 public:
  // Refers to `recording` from then on. Throws if that has no whole round of counts.
  explicit CountRecording(const perfdata::Recording& recording);

  const events::CounterSet& set() const { return set_; }
  events::Aggregation aggregation() const { return aggregation_; }
  bool scales() const { return scales_; }
  bool has_intervals() const { return has_intervals_; }
  size_t round_count() const { return rounds_.size(); }

  // Calls back with rounds `first` to `last` - 1, each holding only what it added.
  void read_intervals(size_t first, size_t last, FunctionRef<void(events::Round)> visit) const;
  // The running totals at the end of a round.
  events::Round totals_at(size_t round) const;

 private:
  using Key = std::tuple<uint32_t, int32_t, uint32_t>;  // Counter, CPU and thread, as recorded.

  struct Entry {
    uint32_t record;  // Among the recording's other records.
    uint32_t slot;    // Keys are numbered as they first appear.
  };
  struct RoundEnd {
    size_t entry;
    uint64_t time;
    uint64_t duration;
  };

  void read_records();
  void read_configuration(ByteReader reader);
  void read_cpus(size_t counter, ByteReader reader);
  void read_threads(ByteReader reader);
  void add_count(uint32_t record, const perfdata::StatBody& body);
  void make_counters();
  void apply_notes(const perfdata::StatNotes& notes);
  events::Site site_of(const Key& key) const;
  void make_sites();

  const perfdata::Recording& recording_;
  bool counts_by_cpu_index_;  // Into a map, where later versions of perf give the CPU itself.
  events::CounterSet set_;
  events::Aggregation aggregation_;
  bool scales_ = true;
  bool has_intervals_ = false;

  absl::flat_hash_map<size_t, std::vector<int32_t>>
      cpu_maps_;  // By counter, or Attributes::kUnknown.
  std::vector<uint32_t> counters_without_id_;
  size_t next_without_id_ = 0;
  absl::flat_hash_map<Key, uint32_t> slots_;
  std::vector<uint32_t> site_of_slot_;
  std::vector<Entry> entries_;
  std::vector<RoundEnd> rounds_;
};

}  // namespace hotline::ingest
