// The length of a GPU's run, and the minimum, maximum and mean of each figure.
#pragma once

#include "base/text_buffer.h"
#include "gpu/activity.h"
#include "gpu/summary.h"
#include "text/format.h"

namespace hotline::text {

// Text has a plot for each figure if the summary has.
void write_activity_summary(const gpu::Activity& activity, const gpu::Summary& summary,
                            Format format, TextBuffer& out);

}  // namespace hotline::text
