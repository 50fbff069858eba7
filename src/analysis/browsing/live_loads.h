// What `top` works out from each new interval.
#pragma once

#include "analysis/browsing/loads.h"

namespace hotline::analysis {

// The profile holds just that interval. CPU load comes from
// the first event; it is unknown if that event's samples stand for no known time.
void add_interval(LiveLoads& loads, const Profile& profile, Time length);

struct HiddenCode {
  bool kernel = false;
  bool user = false;
};

// Removes the samples that were taken in such code, and those of a CPU that had nothing to do.
void drop_hidden_samples(Profile& profile, HiddenCode hidden);

}  // namespace hotline::analysis
