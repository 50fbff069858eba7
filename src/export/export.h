// A profile in other tools' formats: each function here is in the file of its format's name.
// docs/export.md says what each holds. (`export` is a keyword, hence the namespace's name.)
#pragma once

#include <span>
#include <string>

#include "analysis/event_sets.h"
#include "analysis/stacks/frames.h"
#include "analysis/timeline/timeline.h"
#include "base/output.h"

namespace hotline::exports {

struct Source {
  const analysis::Selection& selection;
  // Those of the selection; not empty. A format that cannot tell events apart takes just one.
  std::span<const analysis::EventSet> events;
  analysis::StackView view;
  std::string title;

  const Profile& profile() const { return selection.profile(); }
  // Of the first sample, in nanoseconds since the Unix epoch.
  std::optional<uint64_t> wall_time() const {
    const std::optional<ClockReference>& clock = profile().origin.clock_reference;
    if (!clock) return std::nullopt;
    return clock->wall_nanos + (profile().first_sample_time - clock->time);
  }
  // For a format that takes one event.
  std::string title_with_event() const { return title + " (" + events[0].name + ")"; }
  bool is_time(const analysis::EventSet& set) const {
    return profile().events[set.events[0]].unit == EventUnit::Nanoseconds;
  }
};

void write_pprof(const Source& source, Output& out);

// These three take one event, and the last needs stacks.
void write_firefox(const Source& source, Output& out);
void write_speedscope(const Source& source, Output& out);
void write_svg(const Source& source, Output& out);

// Takes one event, and waiting beside it. Returns the length below which inner calls were left out
// to keep within `most_slices`, or 0.
Time write_trace(const Source& source, const analysis::Timeline& timeline, size_t most_slices,
                 Output& out);

// Adds one recording's partition to each table in `folder`, or replaces it. The title is its path.
// Here `events` may be empty.
void write_tables(const Source& source, const std::string& folder);

}  // namespace hotline::exports
