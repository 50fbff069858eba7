// Everything in a recording but its samples, arranged so that each sample can be resolved alone.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "perfdata/recording.h"
#include "perfdata/sample.h"
#include "process/history.h"
#include "profile/profile.h"

namespace hotline::ingest {

// A TaskEvent whose thread has no id yet.
struct Change {
  process::Moment moment = 0;
  TaskIds task;
  TaskEvent event;
  bool is_kernel_symbol = false;
};

class SideBand {
 public:
  // Also counts what was lost or skipped, into the profile's diagnostics and events.
  SideBand(const perfdata::Recording& recording, bool keep_changes, Profile& profile);

  const process::History& history() const { return history_; }
  // In order of moment; empty unless they were asked for.
  std::vector<Change> take_changes() { return std::move(changes_); }

  process::Moment moment_of(Time time, uint64_t samples_before) const {
    return is_timed_ ? time : samples_before;
  }

  // Empty if that record was lost.
  perfdata::Words deferred_callchain(int32_t tid, uint64_t cookie) const;

 private:
  void read(const perfdata::OtherRecord& other, bool keep_switches, Profile& profile);

  const perfdata::Attributes& attributes_;
  bool is_timed_;
  std::vector<Change> changes_;
  process::History history_;
  absl::flat_hash_map<std::pair<int32_t, uint64_t>, perfdata::Words> deferred_callchains_;
};

}  // namespace hotline::ingest
