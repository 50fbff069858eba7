#include "ingest/judge_callchains.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/words.h"
#include "ingest/description.h"
#include "notes/stack_counts.h"

namespace hotline::ingest {
namespace {

// What a frame near the root says about its stack.
enum class Clue : uint8_t { NotUserCode, Unmapped, Nothing, Entry, Unnamed, UnnamedInRuntime };
enum class Ending : uint8_t { NotJudged, Complete, Short, Astray };

// The C library keeps no frame pointers, so a sound chain can end in a stray frame or two.
constexpr size_t kOuterFrames = 3;
constexpr size_t kUsualMaxStack = 127;

bool is_thread_entry(std::string_view name) {
  static const std::vector<std::string_view> kNames = split_words(
      "_start main __libc_start_main __libc_start_call_main __libc_init _dl_start _dl_start_user "
      "start_thread thread_start __start_thread __pthread_start __start_context clone clone3 "
      "__clone __clone3 __GI___clone __GI___clone3 execute_native_thread_routine gomp_thread_start "
      "runtime.goexit runtime.goexit.abi0 runtime.mstart runtime.mstart.abi0 runtime.mcall "
      "runtime.morestack.abi0",
      " ");
  return std::ranges::find(kNames, name.substr(0, name.find('@'))) != kNames.end();
}

bool starts_threads(const Module& module) {
  constexpr std::string_view kRuntimes[] = {"libc.so",    "libc-",     "ld-musl",
                                            "libpthread", "libstdc++", "libgomp"};
  return std::ranges::any_of(kRuntimes, [&](auto name) { return module.name.starts_with(name); });
}

// In a stripped static program, any function may be the one that calls main.
Clue clue_of(const Function& function, const Module& module, bool is_static) {
  if (module.privilege != Privilege::User) return Clue::NotUserCode;
  if (function.kind == FunctionKind::Symbol) {
    return is_thread_entry(function.name) ? Clue::Entry : Clue::Nothing;
  }
  if (module.kind == ModuleKind::Unmapped) return Clue::Unmapped;
  if (module.kind != ModuleKind::File) return Clue::Nothing;
  if (function.kind == FunctionKind::Unknown || is_static) return Clue::Unnamed;
  return starts_threads(module) ? Clue::UnnamedInRuntime : Clue::Nothing;
}

Ending ending_of(std::span<const LocationId> stack, const Table<LocationId, Clue>& clues) {
  if (clues[stack.back()] == Clue::NotUserCode) return Ending::NotJudged;
  const bool is_astray = clues[stack.back()] == Clue::Unmapped;
  // Inside execve and exit, the one user frame is of a program that is no longer mapped.
  if (is_astray && stack.size() > 1 && clues[stack[stack.size() - 2]] == Clue::NotUserCode) {
    return Ending::NotJudged;
  }
  Ending ending = is_astray ? Ending::Astray : Ending::Short;
  for (size_t i = stack.size() - std::min(stack.size(), kOuterFrames); i < stack.size(); ++i) {
    const Clue clue = clues[stack[i]];
    // A stripped run-time library hides the names of the functions that call main and start
    // threads.
    const bool calls_user_code = i > 0 && clues[stack[i - 1]] == Clue::Nothing;
    if (clue == Clue::Entry || (clue == Clue::UnnamedInRuntime && calls_user_code)) {
      return Ending::Complete;
    }
    if (clue == Clue::Unnamed) ending = Ending::NotJudged;
  }
  return ending;
}

}  // namespace

void judge_callchains(const perfdata::Attributes& attributes, const notes::Notes& notes,
                      Profile& profile) {
  std::vector<size_t> max_stack;  // For each event; 0 if its stacks are not callchains.
  for (const perfdata::Attribute& event : attributes) {
    const size_t limit =
        event.attr.sample_max_stack > 0 ? event.attr.sample_max_stack : kUsualMaxStack;
    const bool is_plain = notes.role_of(max_stack.size()) == notes::EventRole::Plain;
    max_stack.push_back(is_plain && user_stack_of(event.attr) == UserStack::Callchain ? limit : 0);
  }
  if (profile.stacks.empty() || std::ranges::max(max_stack) == 0) return;

  const bool is_static = std::ranges::none_of(profile.modules, starts_threads);
  Table<FunctionId, Clue> by_function;
  for (const Function& function : profile.functions) {
    by_function.add(clue_of(function, profile.modules[function.module], is_static));
  }
  Table<LocationId, Clue> clues;
  for (const Location& location : profile.locations) clues.add(by_function[location.function]);

  const Samples& samples = profile.samples;
  PerWorker<Diagnostics> counts;
  parallel_ranges(samples.size(), size_t{1} << 15, [&](size_t begin, size_t end) {
    Diagnostics& count = counts.local();
    for (size_t row = begin; row < end; ++row) {
      const size_t limit = max_stack[samples.event[row].value];
      const auto stack = profile.stacks[samples.stack[row]];
      const Ending ending = limit == 0 ? Ending::NotJudged : ending_of(stack, clues);
      if (ending != Ending::NotJudged) ++count.user_stacks;
      if (ending == Ending::NotJudged || ending == Ending::Complete) continue;
      // A chain that has strayed into data often runs in a circle until it reaches the limit.
      const bool is_too_deep = ending == Ending::Short && stack.size() >= limit;
      ++(is_too_deep ? count.stacks_beyond_limit : count.stacks_without_pointers);
    }
  });
  for (const Diagnostics* count : counts.all())
    notes::add_stack_counts(*count, profile.diagnostics);
}

}  // namespace hotline::ingest
