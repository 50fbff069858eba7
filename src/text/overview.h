// The one screen that `run` prints.
#pragma once

#include <optional>

#include "analysis/overview.h"
#include "base/text_buffer.h"

namespace hotline::text {

// What the system says about the run, as opposed to what the samples say.
struct RunTimes {
  Time elapsed = 0;
  std::optional<Time> user;
  std::optional<Time> kernel;
};

void write_overview(const analysis::Overview& overview, const Profile& profile,
                    const RunTimes& times, TextBuffer& out);
// How many samples there are, and how far they can be trusted.
void write_overview_verdict(const analysis::Overview& overview, TextBuffer& out);

}  // namespace hotline::text
