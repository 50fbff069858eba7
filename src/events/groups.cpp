#include "events/groups.h"

#include <algorithm>

namespace hotline::events {
namespace {

// Each once, in the order in which they first appear.
std::vector<std::string> pmus_of(const std::vector<std::vector<EventSpec>>& members) {
  std::vector<std::string> pmus;
  for (const auto& member : members) {
    for (const EventSpec& event : member) {
      if (std::ranges::count(pmus, event.pmu) == 0) pmus.push_back(event.pmu);
    }
  }
  return pmus;
}

}  // namespace

void append_group(const GroupSyntax& group, std::vector<std::vector<EventSpec>> members,
                  std::vector<EventSpec>& events) {
  const bool splits = std::ranges::any_of(
      members, [](const auto& member) { return member.front().pmu != member.back().pmu; });
  std::vector<std::optional<size_t>> firsts(members.size());
  for (const std::string& part : splits ? pmus_of(members) : std::vector<std::string>{""}) {
    const size_t leader = events.size();
    for (size_t m = 0; m < members.size(); ++m) {
      for (EventSpec event : members[m]) {
        if (splits && event.pmu != part) continue;
        if (!firsts[m] || !splits) firsts[m] = events.size();
        event.first_of_name = *firsts[m];
        if (group.has_braces && !(splits && part.empty())) event.leader = leader;
        event.group_name = group.name;
        // The kernel takes these from a leader alone.
        if (event.leader && leader != events.size()) event.attr.pinned = event.attr.exclusive = 0;
        events.push_back(std::move(event));
      }
    }
  }
}

bool is_slot_class(std::string_view event) { return event.find("topdown-") != event.npos; }

}  // namespace hotline::events
