// Under leader sampling, a record holds the running totals of a whole group. It stands for one
// sample of each member that has moved since it was last read.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/function_ref.h"
#include "perfdata/attributes.h"
#include "profile/ids.h"

namespace hotline::ingest {

bool reads_counters(const perfdata::Attribute& event);

class CounterReadings {
 public:
  explicit CounterReadings(const perfdata::Attributes& attributes) : attributes_(attributes) {}

  // Give it the records in the order of the recording, in which each counter was read.
  void take(perfdata::Record record, const perf_event_attr& attr,
            FunctionRef<void(EventId, uint64_t moved)> visit);

 private:
  const perfdata::Attributes& attributes_;
  absl::flat_hash_map<std::pair<uint64_t, int32_t>, uint64_t> last_values_;
};

}  // namespace hotline::ingest
