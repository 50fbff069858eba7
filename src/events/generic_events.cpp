#include "events/generic_events.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "base/words.h"
#include "events/syntax.h"

namespace hotline::events {
namespace {

struct Names {
  std::string_view usual;
  std::string_view other;
};

// Each of these tables is indexed by the kernel's number.
constexpr std::array<Names, 10> kHardware{{
    {"cycles", "cpu-cycles"},
    {"instructions", ""},
    {"cache-references", ""},
    {"cache-misses", ""},
    {"branches", "branch-instructions"},
    {"branch-misses", ""},
    {"bus-cycles", ""},
    {"stalled-cycles-frontend", "idle-cycles-frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend"},
    {"ref-cycles", ""},
}};
constexpr std::array<Names, 12> kSoftware{{
    {"cpu-clock", ""},
    {"task-clock", ""},
    {"page-faults", "faults"},
    {"context-switches", "cs"},
    {"cpu-migrations", "migrations"},
    {"minor-faults", ""},
    {"major-faults", ""},
    {"alignment-faults", ""},
    {"emulation-faults", ""},
    {"dummy", ""},
    {"bpf-output", ""},
    {"cgroup-switches", ""},
}};
// Spellings, the usual one first.
constexpr std::array<std::string_view, 7> kCaches{"L1-dcache l1-d l1d L1-data",
                                                  "L1-icache l1-i l1i L1-instruction",
                                                  "LLC L2",
                                                  "dTLB d-tlb Data-TLB",
                                                  "iTLB i-tlb Instruction-TLB",
                                                  "branch bpu btb bpc",
                                                  "node"};
constexpr std::array<std::string_view, 3> kOperations{
    "load loads read", "store stores write",
    "prefetch prefetches speculative-read speculative-load"};
constexpr std::array<std::string_view, 2> kResults{"refs reference ops access", "misses miss"};

bool cache_has_operation(uint64_t cache, uint64_t operation) {
  if (cache == PERF_COUNT_HW_CACHE_L1I) return operation != PERF_COUNT_HW_CACHE_OP_WRITE;
  const bool only_read = cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU;
  return !only_read || operation == PERF_COUNT_HW_CACHE_OP_READ;
}

std::optional<GenericEvent> cache_event(uint64_t cache, uint64_t operation, uint64_t result) {
  if (cache >= kCaches.size() || operation >= kOperations.size() || result >= kResults.size() ||
      !cache_has_operation(cache, operation)) {
    return std::nullopt;
  }
  const bool misses = result == PERF_COUNT_HW_CACHE_RESULT_MISS;
  return GenericEvent{.name = fmt::format("{}-{}{}", split_words(kCaches[cache], " ")[0],
                                          split_words(kOperations[operation], " ")[misses ? 0 : 1],
                                          misses ? "-misses" : ""),
                      .type = PERF_TYPE_HW_CACHE,
                      .config = cache | operation << 8 | result << 16};
}

// Takes a spelling, and the dash after it, from the front of `text`.
std::optional<uint64_t> take_word(std::string_view& text, std::span<const std::string_view> table) {
  for (size_t number = 0; number < table.size(); ++number) {
    for (const std::string_view word : split_words(table[number], " ")) {
      if (!same_name(text.substr(0, word.size()), word)) continue;
      if (text.size() > word.size() && text[word.size()] != '-') continue;
      text.remove_prefix(std::min(text.size(), word.size() + 1));
      return number;
    }
  }
  return std::nullopt;
}

std::optional<GenericEvent> parse_cache_event(std::string_view text) {
  const auto cache = take_word(text, kCaches);
  const auto operation = take_word(text, kOperations);
  const auto result = take_word(text, kResults);
  if (!cache || !text.empty()) return std::nullopt;
  return cache_event(*cache, operation.value_or(0), result.value_or(0));
}

std::vector<GenericEvent> simple_events() {
  std::vector<GenericEvent> all;
  const auto add = [&all](uint32_t type, std::span<const Names> table) {
    for (size_t config = 0; config < table.size(); ++config) {
      all.push_back({std::string(table[config].usual), table[config].other, type, config});
    }
  };
  add(PERF_TYPE_HARDWARE, kHardware);
  add(PERF_TYPE_SOFTWARE, kSoftware);
  all.push_back({"duration_time", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, Tool::DurationTime});
  all.push_back({"user_time", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, Tool::UserTime});
  all.push_back({"system_time", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, Tool::SystemTime});
  return all;
}

std::string numeric_name(const perf_event_attr& attr) {
  if (attr.type == PERF_TYPE_RAW) return fmt::format("raw {:#x}", attr.config);
  if (attr.type == PERF_TYPE_TRACEPOINT) return fmt::format("tracepoint {}", attr.config);
  if (attr.type == PERF_TYPE_BREAKPOINT) return fmt::format("mem:{:#x}", attr.bp_addr);
  return fmt::format("type {} config {:#x}", attr.type, attr.config);
}

}  // namespace

std::vector<GenericEvent> generic_events() {
  std::vector<GenericEvent> all = simple_events();
  for (uint64_t cache = 0; cache < kCaches.size(); ++cache) {
    for (uint64_t kind = 0; kind < kOperations.size() * kResults.size(); ++kind) {
      if (auto event = cache_event(cache, kind / 2, kind % 2)) all.push_back(std::move(*event));
    }
  }
  return all;
}

std::optional<GenericEvent> find_generic_event(std::string_view name) {
  if (name.empty()) return std::nullopt;
  for (GenericEvent& event : simple_events()) {
    if (same_name(name, event.name) || same_name(name, event.other_name)) return std::move(event);
  }
  return parse_cache_event(name);
}

std::optional<std::string> generic_name(const perf_event_attr& attr) {
  const uint64_t config = attr.config & PERF_HW_EVENT_MASK;
  if (attr.type == PERF_TYPE_HARDWARE && config < kHardware.size()) {
    return std::string(kHardware[config].usual);
  }
  if (attr.type == PERF_TYPE_SOFTWARE && attr.config < kSoftware.size()) {
    return std::string(kSoftware[config].usual);
  }
  if (attr.type != PERF_TYPE_HW_CACHE) return std::nullopt;
  const auto event = cache_event(config & 0xff, config >> 8 & 0xff, config >> 16);
  return event ? std::optional(event->name) : std::nullopt;
}

std::string name_of(const perf_event_attr& attr) {
  std::string modifiers;
  if (attr.exclude_kernel != 0 || attr.exclude_user != 0 || attr.exclude_hv != 0) {
    if (attr.exclude_kernel == 0) modifiers += 'k';
    if (attr.exclude_user == 0) modifiers += 'u';
    if (attr.exclude_hv == 0) modifiers += 'h';
  }
  modifiers.append(attr.precise_ip, 'p');
  if (attr.exclude_host != 0 && attr.exclude_guest == 0) modifiers += 'G';
  return with_modifiers(generic_name(attr).value_or(numeric_name(attr)), modifiers);
}

}  // namespace hotline::events
