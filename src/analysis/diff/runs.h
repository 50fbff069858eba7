// The recordings of a comparison, made ready to be summed alike.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/intervals.h"
#include "analysis/filter.h"
#include "analysis/matching/matching.h"

namespace hotline::analysis {

// Those before come first, and each side has at least one.
struct Runs {
  std::vector<Profile> profiles;
  std::vector<Filter> filters;  // Each names the events that are compared.
  size_t before = 0;

  size_t size() const { return profiles.size(); }
};

struct ComparedEvent {
  std::string name;
  EventUnit unit = EventUnit::Count;
  std::vector<std::string> other_names;  // Of the same event in later runs.
  std::vector<std::string> left_out;     // The first run's other events.
};

// Narrows each filter to the event that the first run opens on. Throws an Error, with a name from
// `names`, if a run has no samples of it.
ComparedEvent choose_event(Runs& runs, std::span<const std::string> names);

// Points all code that matches at one function, module name and source file, so that sums by those
// count a stack once. Selections that were made before stay true to the recorded names.
void unify_code(Profile& profile, const Matching& matching, size_t run);

}  // namespace hotline::analysis
