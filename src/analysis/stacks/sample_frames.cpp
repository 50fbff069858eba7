#include "analysis/stacks/sample_frames.h"

#include <algorithm>

#include "analysis/keys.h"
#include "base/parallel.h"

namespace hotline::analysis {

std::vector<ThreadRows> rows_by_thread(const Selection& selection) {
  const Profile& profile = selection.profile();
  const Contexts contexts(profile, {{Key::Thread}});
  Table<ThreadId, ThreadRows> threads;
  for (const ThreadId id : profile.threads.ids()) threads.add({id});
  for (uint32_t row = 0; row < profile.samples.size(); ++row) {
    if (selection.contains(row)) threads[contexts.of(row).thread].rows.push_back(row);
  }
  std::vector<ThreadRows> sampled = std::move(threads);
  std::erase_if(sampled, [](const ThreadRows& thread) { return thread.rows.empty(); });
  std::ranges::stable_sort(sampled, std::greater(), [](const auto& it) { return it.rows.size(); });
  parallel_for(sampled.size(), [&](size_t index) {
    const auto time_of = [&](uint32_t row) { return profile.samples.time[row]; };
    std::vector<uint32_t>& rows = sampled[index].rows;
    if (!std::ranges::is_sorted(rows, {}, time_of)) std::ranges::stable_sort(rows, {}, time_of);
  });
  return sampled;
}

std::span<const uint32_t> SampleFrames::of(StackId stack, LocationId location) {
  std::span<const LocationId> callers;
  if (stack.valid()) {
    callers = frames_.locations(stack);
    const auto function_at = [&](LocationId id) { return profile_.locations[id].function; };
    if (callers[0] == location || function_at(callers[0]) == function_at(location)) {
      callers = callers.subspan(1);
    }
  }
  size_t room = numbers_.size();
  uint32_t* numbers = numbers_.data();
  const auto put = [&](LocationId id) {
    for (const uint32_t number : frames_.at(id)) {
      if (room == 0) [[unlikely]] {
        room = numbers_.size() + 64;
        numbers_.insert(numbers_.begin(), room, 0);
        numbers = numbers_.data();
      }
      numbers[--room] = number;
    }
  };
  put(location);
  for (const LocationId id : callers) put(id);
  return std::span(numbers_).subspan(room);
}

std::span<const uint32_t> SampleFrames::of_row(std::span<const uint32_t> rows, size_t index) {
  // Rows can be in any order, and each of three look-ups must be there before the next can start.
  constexpr size_t kLead = 6;
  const Samples& samples = profile_.samples;
  if (index + 3 * kLead < rows.size() && !samples.stack.empty()) {
    __builtin_prefetch(&samples.stack[rows[index + 3 * kLead]]);
    __builtin_prefetch(&samples.location[rows[index + 3 * kLead]]);
    __builtin_prefetch(&profile_.stacks.rows[samples.stack[rows[index + 2 * kLead]].value]);
    const std::span<const LocationId> stack = profile_.stacks[samples.stack[rows[index + kLead]]];
    __builtin_prefetch(stack.data());
    __builtin_prefetch(stack.data() + stack.size() / 2);
    __builtin_prefetch(stack.data() + stack.size());
  }
  return of_row(rows[index]);
}

}  // namespace hotline::analysis
