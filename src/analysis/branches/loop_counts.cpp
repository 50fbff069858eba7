#include "analysis/branches/loop_counts.h"

#include <absl/container/flat_hash_map.h>

#include "analysis/branches/stacks.h"

namespace hotline::analysis {
namespace {

bool jumps_out(const Passage& passage, const disasm::Loop& loop, disasm::Code code) {
  return passage.ends_taken && code[passage.covers.last].is_jump() &&
         (!passage.lands_on || loop.stretch_at(*passage.lands_on) == nullptr);
}

// Adds what one path did in a loop to its counts, and the loop to the path.
void follow(const Passage& passage, const disasm::Loop& loop, uint32_t index,
            TracedFunction& traced, LoopPath& path) {
  const disasm::Stretch covers = passage.covers;
  const uint64_t entries = passage.transfer->counts.entries;
  LoopCounts& counts = traced.flow.loops[index];
  if (covers.contains(loop.head)) counts.iterations += entries;
  auto stretch = std::ranges::lower_bound(loop.body, covers.first, {}, &disasm::Stretch::last);
  for (; stretch != loop.body.end() && stretch->last < covers.last; ++stretch) {
    counts.exits += entries;  // It ran off the end of this stretch.
  }
  if (stretch == loop.body.end() || !stretch->contains(covers.last)) return;
  if (jumps_out(passage, loop, traced.code)) counts.exits += entries;
  if (stretch->contains(covers.first)) path.stays_in.push_back(index);
  if (stretch->contains(loop.head) && covers.contains(loop.head)) path.runs_heads.push_back(index);
}

// For each instruction, the loops that hold it.
std::vector<std::vector<uint32_t>> loops_by_instruction(std::span<const disasm::Loop> loops,
                                                        size_t instructions) {
  std::vector<std::vector<uint32_t>> holders(instructions);
  for (uint32_t index = 0; index < loops.size(); ++index) {
    for (const disasm::Stretch& stretch : loops[index].body) {
      for (uint32_t at = stretch.first; at <= stretch.last; ++at) holders[at].push_back(index);
    }
  }
  return holders;
}

using PathKey = std::pair<LocationId, LocationId>;
using LoopKey = std::pair<FunctionId, uint32_t>;

// Follows the loops through one stack after another. There is one for each thread.
class Stopwatch {
 public:
  struct Course {
    const Profile& profile;
    absl::flat_hash_map<PathKey, const LoopPath*> paths;
    Table<FunctionId, uint8_t> has_loops;
  };

  explicit Stopwatch(const Course& course) : course_(course) {}

  void walk(std::span<const Branch> entries) {
    running_.clear();
    for (size_t i = entries.size() - 1; i-- > 0;) {
      const Branch& entry = entries[i];
      const LocationId start = entries[i + 1].to;
      const FunctionId function = course_.profile.locations[entry.from].function;
      // Time is unknown across an entry without cycles, or one that follows an unseen interrupt.
      if (entry.cycles == 0 || course_.profile.locations[start].function != function) {
        running_.clear();
      }
      for (Lap& lap : running_) lap.cycles.add(entry.cycles);
      if (course_.has_loops[function] != 0) pass(function, {start, entry.from});
    }
  }

  const absl::flat_hash_map<LoopKey, LoopCounts>& times() const { return times_; }

 private:
  struct Lap {
    LoopKey loop;
    CycleCounts cycles;
  };

  void pass(FunctionId function, PathKey key) {
    const auto found = course_.paths.find(key);
    const LoopPath* const path = found == course_.paths.end() ? nullptr : found->second;
    std::erase_if(running_, [&](const Lap& lap) {
      return lap.loop.first == function &&
             (path == nullptr || !std::ranges::binary_search(path->stays_in, lap.loop.second));
    });
    if (path == nullptr) return;
    for (const uint32_t index : path->runs_heads) {
      const LoopKey loop{function, index};
      const auto lap = std::ranges::find(running_, loop, &Lap::loop);
      if (lap == running_.end()) {
        running_.push_back({loop});
        continue;
      }
      times_[loop] += {.timed_iterations = 1,
                       .cycles = lap->cycles.total,
                       .is_lower_bound = lap->cycles.is_lower_bound()};
      lap->cycles = {};
    }
  }

  const Course& course_;
  std::vector<Lap> running_;
  absl::flat_hash_map<LoopKey, LoopCounts> times_;
};

}  // namespace

std::vector<LoopPath> count_loops(TracedFunction& traced) {
  const std::vector<disasm::Loop> loops = disasm::find_loops(traced.code);
  traced.flow.loops.resize(loops.size());
  std::vector<LoopPath> paths;
  if (loops.empty()) return paths;
  const auto holders = loops_by_instruction(loops, traced.code.size());
  std::vector<const Passage*> last_met(loops.size());
  for (const Passage& passage : traced.passages) {
    LoopPath path{passage.transfer->start, passage.transfer->from};
    for (uint32_t at = passage.covers.first; at <= passage.covers.last; ++at) {
      for (const uint32_t index : holders[at]) {
        if (std::exchange(last_met[index], &passage) == &passage) continue;
        follow(passage, loops[index], index, traced, path);
      }
    }
    if (!path.stays_in.empty() || !path.runs_heads.empty()) paths.push_back(std::move(path));
  }
  return paths;
}

void time_loops(const Selection& selection, const Table<FunctionId, std::vector<LoopPath>>& paths,
                Table<FunctionId, FunctionFlow>& flows) {
  Stopwatch::Course course{selection.profile()};
  for (const std::vector<LoopPath>& of_function : paths) {
    course.has_loops.add(of_function.empty() ? 0 : 1);
    for (const LoopPath& path : of_function) course.paths[{path.start, path.from}] = &path;
  }
  if (course.paths.empty()) return;
  PerWorker<Stopwatch> watches;
  for_each_branch_stack(selection, [&](const BranchStack& stack) {
    if (stack.has_paths) watches.local(course).walk(stack.entries);
  });
  for (const Stopwatch* watch : watches.all()) {
    for (const auto& [loop, times] : watch->times()) flows[loop.first].loops[loop.second] += times;
  }
}

}  // namespace hotline::analysis
