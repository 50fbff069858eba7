// An OA recording together with the definitions of its counters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/oa/counters.h"
#include "gpu/oa/recording.h"

namespace hotline::gpu::oa {

struct ContextTotal {
  uint64_t spans = 0;
  Measured measured;  // The sum of those spans, whose times say nothing.
};

struct Report {
  // The file must outlive it.
  Report(const InputFile& file, const std::string& metrics_folder);

  // The definitions are those of another hardware configuration with the same symbol.
  bool has_other_guid() const { return set && set->guid != recording.device().set_guid(); }
  // For the user: damage, losses and doubts; with `needs_definitions`, also the lack of those.
  std::vector<std::string> notes(bool needs_definitions) const;
  // The longest first.
  std::vector<ContextTotal> totals_by_context() const;

  Recording recording;
  std::optional<MetricSet> set;
  Counters counters;
};

}  // namespace hotline::gpu::oa
