#include "analysis/browsing/hot_instructions.h"

#include <algorithm>

namespace hotline::analysis {

std::vector<uint32_t> hot_instructions(const Annotation& annotation, std::string_view event,
                                       std::string_view inlined) {
  std::vector<bool> is_inlined(annotation.instructions.size());
  if (!inlined.empty()) is_inlined = annotation.inlined_from(inlined);
  std::vector<uint32_t> hot;
  for (uint32_t index = 0; index < annotation.instructions.size(); ++index) {
    const auto is_sampled = [&](const AnnotatedEvent& it) {
      return it.instructions[index].samples > 0;
    };
    if (std::ranges::any_of(annotation.events, is_sampled)) hot.push_back(index);
  }
  const auto first_inlined = std::ranges::find(is_inlined, true);
  if (first_inlined != is_inlined.end() &&
      std::ranges::none_of(hot, [&](uint32_t index) -> bool { return is_inlined[index]; })) {
    hot.push_back(static_cast<uint32_t>(first_inlined - is_inlined.begin()));
  }
  std::ranges::stable_sort(hot, std::greater(), [&](uint32_t index) {
    double named = 0;
    double most = 0;
    for (const AnnotatedEvent& each : annotation.events) {
      const double share = each.share(each.instructions[index]);
      if (each.name == event) named = share;
      most = std::max(most, share);
    }
    return std::tuple<bool, double, double>(is_inlined[index], named, most);
  });
  return hot;
}

Destination destination_of(const Profile& profile, const Annotation& annotation, uint32_t index) {
  const AnnotatedInstruction& instruction = annotation.instructions[index];
  if (instruction.target) return {instruction.jumps_to, instruction.callee};
  if (annotation.flow.empty() || instruction.flow == disasm::Flow::Next) return {};
  const auto& seen = annotation.flow[index].site.destinations;
  if (seen.empty()) return {};
  const Location& location = profile.locations[seen.front().to];
  if (location.function != annotation.function) return {.function = location.function};
  const uint64_t offset = location.offset - profile.functions[location.function].start;
  return {
      disasm::index_at(annotation.instructions, annotation.instructions.front().address + offset)};
}

}  // namespace hotline::analysis
