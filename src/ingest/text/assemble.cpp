#include "ingest/text/assemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "base/name_limits.h"
#include "base/parallel.h"
#include "base/path.h"
#include "ingest/description.h"

namespace hotline::ingest {
namespace {

constexpr std::string_view kUnknown = "[unknown]";

// Twice what a sample of perf's can hold.
constexpr size_t kDeepestStack = 16384;
constexpr size_t kMaxEvents = 8192;  // A kernel has some 3,000 tracepoints.

void check_depth(size_t frames) {
  if (frames > kDeepestStack) fail("the text has a stack of more than {} frames", kDeepestStack);
}

Module module_at(std::string_view path) {
  if (path.empty()) return {std::string(kUnknown), std::string(kUnknown), ModuleKind::Unmapped};
  Module module{std::string(path), std::string(base_name(path))};
  if (path.starts_with("[kernel") || module.name.starts_with("vmlinux")) {
    module.kind = ModuleKind::Kernel;
  } else if (path.ends_with(".ko") || path.find(".ko.") != std::string_view::npos) {
    module.kind = ModuleKind::KernelModule;
  }
  if (module.kind != ModuleKind::File) module.privilege = Privilege::Kernel;
  module.problem =
      fmt::format("the text has no names for some of {}: give the perf.data instead", module.name);
  return module;
}

// Fills in the modules, functions and locations.
class CodeTables {
 public:
  explicit CodeTables(Profile& profile) : profile_(profile) {}

  void add_location(const TextFrame& frame) {
    const auto [entry, is_new] = modules_.try_emplace(frame.module);
    if (is_new) entry->second = profile_.modules.add(module_at(frame.module));
    Location location{.offset = {frame.address.value_or(0)}, .module = entry->second};
    location.function = real_function(frame, location);
    check_depth(frame.inlined.size() + 1);
    if (!frame.inlined.empty()) {
      location.first_source_frame = static_cast<uint32_t>(profile_.source_frames.size());
      for (const std::string_view name : frame.inlined) {
        profile_.source_frames.push_back(
            {function_called(name, location.module, FunctionKind::Inlined)});
      }
      profile_.source_frames.push_back({location.function});
      location.source_frame_count = profile_.source_frames.size() - location.first_source_frame;
    }
    profile_.locations.add(location);
  }

  // Puts the locations in the order that a Profile promises, and tells where each went.
  std::vector<LocationId> sort_locations() {
    Table<LocationId, Location>& locations = profile_.locations;
    std::vector<LocationId> order(locations.size());
    std::ranges::copy(locations.ids(), order.begin());
    std::ranges::stable_sort(order, {}, [&](LocationId id) {
      return std::pair(locations[id].module, locations[id].offset);
    });
    Table<LocationId, Location> sorted;
    std::vector<LocationId> moved_to(order.size());
    for (const LocationId id : order) moved_to[id.value] = sorted.add(locations[id]);
    locations = std::move(sorted);
    return moved_to;
  }

 private:
  FunctionId real_function(const TextFrame& frame, const Location& location) {
    if (!frame.function.empty()) {
      return function_called(frame.function, location.module, FunctionKind::Symbol,
                             location.offset - frame.offset_in_function);
    }
    if (!frame.address) return function_called(kUnknown, location.module, FunctionKind::Marker);
    return function_called(fmt::format("{:#018x}", *frame.address), location.module,
                           FunctionKind::Unknown, location.offset);
  }

  FunctionId function_called(std::string_view name, ModuleId module, FunctionKind kind,
                             FileOffset start = {}) {
    const auto [entry, is_new] = functions_.try_emplace({std::string(name), module, kind});
    if (is_new) {
      entry->second = profile_.functions.add(
          {.name = std::string(name), .module = module, .kind = kind, .start = start});
    }
    return entry->second;
  }

  Profile& profile_;
  absl::flat_hash_map<std::string_view, ModuleId> modules_;
  absl::flat_hash_map<std::tuple<std::string, ModuleId, FunctionKind>, FunctionId> functions_;
};

// Turns the pieces' frames into locations. Returns the one for samples without a frame.
LocationId locate_frames(std::span<TextPiece> pieces,
                         FunctionRef<TextFrame(std::string_view)> describe, Profile& profile) {
  CodeTables tables(profile);
  tables.add_location({});
  absl::flat_hash_map<std::string_view, uint32_t> numbers;
  std::vector<std::vector<uint32_t>> numbers_by_piece;
  for (const TextPiece& piece : pieces) {
    std::vector<uint32_t>& own = numbers_by_piece.emplace_back();
    for (const std::string_view spelling : piece.spellings) {
      const auto [entry, is_new] = numbers.try_emplace(spelling, profile.locations.size());
      if (is_new) tables.add_location(describe(spelling));
      own.push_back(entry->second);
    }
  }
  const std::vector<LocationId> moved_to = tables.sort_locations();
  parallel_for(pieces.size(), [&](size_t at) {
    for (LocationId& frame : pieces[at].frames) frame = moved_to[numbers_by_piece[at][frame.value]];
  });
  return moved_to[0];
}

class SampleTables {
 public:
  explicit SampleTables(Profile& profile) : profile_(profile) {}

  void add(const TextSample& sample, std::span<const LocationId> stack, bool has_place) {
    check_depth(stack.size());
    const EventId id = event_of(sample);
    Event& event = profile_.events[id];
    event.has_ip |= has_place;
    event.has_stacks |= sample.has_stack;
    Samples& samples = profile_.samples;
    samples.event.push_back(id);
    samples.thread.push_back(thread_of(sample));
    samples.time.push_back(sample.time.value_or(0));
    samples.cpu.push_back(sample.cpu.value_or(kUnknownCpu));
    samples.period.push_back(sample.period.value_or(1));
    samples.location.push_back(stack.front());
    samples.stack.push_back(StackId::at(profile_.stacks.size()));
    profile_.stacks.rows.push_back(stack);
  }

  void name_processes() {
    std::map<int32_t, std::string> names;
    for (const Thread& thread : profile_.threads) {
      if (thread.pid == thread.tid) names[thread.pid] = thread.name;
    }
    for (Thread& thread : profile_.threads) {
      const bool is_led = thread.pid != thread.tid && names.contains(thread.pid);
      thread.process_name = is_led ? names[thread.pid] : thread.name;
    }
  }

 private:
  EventId event_of(const TextSample& sample) {
    const auto [entry, is_new] = events_.try_emplace(sample.event);
    if (!is_new) return entry->second;
    if (events_.size() > kMaxEvents) fail("the text has more than {} events", kMaxEvents);
    const std::string_view name =
        sample.event.empty() ? "samples" : sample.event.substr(0, kLongestEventName);
    const bool is_waiting = sample.period && names_waiting(name);
    const bool is_clock = name.starts_with("cpu-clock") || name.starts_with("task-clock");
    return entry->second = profile_.events.add({.name = std::string(name),
                                                .unit = is_waiting || (is_clock && sample.period)
                                                            ? EventUnit::Nanoseconds
                                                            : EventUnit::Count,
                                                .is_waiting = is_waiting,
                                                .has_ip = false,
                                                .has_thread = sample.tid || !sample.comm.empty(),
                                                .has_time = sample.time.has_value(),
                                                .has_cpu = sample.cpu.has_value(),
                                                .has_period = sample.period.has_value()});
  }

  // Where the text tells only one id, each thread counts as a process.
  ThreadId thread_of(const TextSample& sample) {
    const int32_t tid = sample.tid.value_or(-1);
    const int32_t pid = sample.pid.value_or(tid);
    const auto [entry, is_new] = threads_.try_emplace({pid, tid, sample.comm});
    if (is_new) {
      const std::string unnamed = sample.tid ? fmt::format(":{}", tid) : std::string(kUnknown);
      entry->second = profile_.threads.add(
          {pid, tid,
           sample.comm.empty() ? unnamed : std::string(sample.comm.substr(0, kLongestThreadName))});
    }
    return entry->second;
  }

  Profile& profile_;
  absl::flat_hash_map<std::string_view, EventId> events_;
  absl::flat_hash_map<std::tuple<int32_t, int32_t, std::string_view>, ThreadId> threads_;
};

}  // namespace

Profile assemble(std::span<TextPiece> pieces, FunctionRef<TextFrame(std::string_view)> describe) {
  Profile profile;
  profile.diagnostics.tells_losses = false;
  Column<LocationId> nowhere;
  nowhere.push_back(locate_frames(pieces, describe, profile));
  SampleTables tables(profile);
  for (TextPiece& piece : pieces) {
    for (size_t at = 0; at < piece.samples.size(); ++at) {
      const size_t end =
          at + 1 < piece.samples.size() ? piece.samples[at + 1].first_frame : piece.frames.size();
      const std::span stack(piece.frames.data() + piece.samples[at].first_frame,
                            piece.frames.data() + end);
      tables.add(piece.samples[at], stack.empty() ? std::span(nowhere) : stack, !stack.empty());
    }
    profile.stacks.storage.push_back(std::move(piece.frames));
    piece.samples = std::vector<TextSample>();
  }
  profile.stacks.storage.push_back(std::move(nowhere));
  tables.name_processes();
  if (profile.samples.size() > 0) {
    const auto [first, last] = std::ranges::minmax(profile.samples.time);
    profile.first_sample_time = first;
    profile.last_sample_time = last;
  }
  return profile;
}

}  // namespace hotline::ingest
