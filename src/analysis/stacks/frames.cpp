#include "analysis/stacks/frames.h"

namespace hotline::analysis {

SourceFrame whole_frame(const Profile& profile, const Location& location) {
  if (location.source_frame_count == 0) return {location.function};
  const SourceFrame& innermost = profile.source_frames[location.first_source_frame];
  return {location.function, innermost.file, innermost.line};
}

Frames::Frames(const Profile& profile, StackView view)
    : Frames(profile, view, [](const SourceFrame& frame) { return frame.function.value; }) {}

Frames::Frames(const Profile& profile, StackView view,
               FunctionRef<uint32_t(const SourceFrame&)> number)
    : stacks_(&profile.stacks), max_depth_(view.max_depth), entries_(profile.locations.size()) {
  uint32_t* entry = entries_.data();
  for (const Location& location : profile.locations) {
    if (!view.inlines || location.source_frame_count <= 1) {
      *entry++ = number(whole_frame(profile, location));
      continue;
    }
    *entry++ = kChain + static_cast<uint32_t>(chains_.size());
    chains_.push_back(location.source_frame_count);
    for (const SourceFrame& frame : profile.source_frames_of(location)) {
      chains_.push_back(number(frame));
    }
  }
}

}  // namespace hotline::analysis
