// The distinct stacks of locations among the selected samples: what formats with addresses hold.
#pragma once

#include "analysis/stacks/frames.h"
#include "analysis/stacks/stack_batches.h"

namespace hotline::analysis {

// Numbers each location by its LocationId, as one frame.
Frames location_frames(const Profile& profile, uint32_t max_depth);

// Each stack once for each context. `locations` is from location_frames().
StackBatches location_stacks(const Selection& selection, const Grouping& grouping,
                             const Frames& locations);

}  // namespace hotline::analysis
