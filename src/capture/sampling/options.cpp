#include "capture/sampling/options.h"

#include <absl/strings/ascii.h>
#include <linux/perf_event.h>
#include <unistd.h>

#include <bit>

#include "base/error.h"
#include "base/names.h"
#include "base/words.h"
#include "perfdata/format.h"

namespace hotline::capture {
namespace {

template <typename Value>
using Names = std::initializer_list<std::pair<std::string_view, Value>>;

template <typename Value>
Value look_up(std::string_view word, Names<Value> names) {
  std::string known;
  for (const auto& [name, value] : names) {
    if (name == lower_case(word)) return value;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
  }
  fail_usage("'{}' is not one of {}", word, known);
}

}  // namespace

CallGraph parse_call_graph(std::string_view text) {
  constexpr uint64_t kLargestCopy = 65528;
  const std::vector<std::string_view> words = split_words(text, ",");
  if (words.empty() || words.size() > 2) fail_usage("'{}' is not METHOD or METHOD,SIZE", text);
  CallGraph graph{look_up<StackSource>(words[0], {{"unwind", StackSource::Unwound},
                                                  {"fp", StackSource::FramePointers},
                                                  {"dwarf", StackSource::Memory},
                                                  {"lbr", StackSource::BranchRecords},
                                                  {"none", StackSource::None},
                                                  {"no", StackSource::None}})};
  if (words.size() == 1) return graph;
  if (graph.source == StackSource::None || graph.source == StackSource::BranchRecords) {
    fail_usage("{} takes no size", words[0]);
  }
  graph.size = parse_number<uint64_t>(words[1]);
  if (!graph.size || *graph.size == 0 || *graph.size > kLargestCopy) {
    fail_usage("'{}' is not a size from 1 to {}", words[1], kLargestCopy);
  }
  return graph;
}

uint64_t parse_branch_filter(std::string_view text) {
  uint64_t filter = 0;
  for (const std::string_view word : split_words(text, ",")) {
    filter |= look_up<uint64_t>(word, {{"any", PERF_SAMPLE_BRANCH_ANY},
                                       {"any_call", PERF_SAMPLE_BRANCH_ANY_CALL},
                                       {"any_ret", PERF_SAMPLE_BRANCH_ANY_RETURN},
                                       {"ind_call", PERF_SAMPLE_BRANCH_IND_CALL},
                                       {"ind_jmp", PERF_SAMPLE_BRANCH_IND_JUMP},
                                       {"call", PERF_SAMPLE_BRANCH_CALL},
                                       {"cond", PERF_SAMPLE_BRANCH_COND},
                                       {"u", PERF_SAMPLE_BRANCH_USER},
                                       {"k", PERF_SAMPLE_BRANCH_KERNEL},
                                       {"hv", PERF_SAMPLE_BRANCH_HV},
                                       {"abort_tx", PERF_SAMPLE_BRANCH_ABORT_TX},
                                       {"in_tx", PERF_SAMPLE_BRANCH_IN_TX},
                                       {"no_tx", PERF_SAMPLE_BRANCH_NO_TX},
                                       {"no_flags", PERF_SAMPLE_BRANCH_NO_FLAGS},
                                       {"no_cycles", PERF_SAMPLE_BRANCH_NO_CYCLES},
                                       {"save_type", PERF_SAMPLE_BRANCH_TYPE_SAVE},
                                       {"stack", PERF_SAMPLE_BRANCH_CALL_STACK},
                                       {"hw_index", PERF_SAMPLE_BRANCH_HW_INDEX},
                                       {"priv", PERF_SAMPLE_BRANCH_PRIV_SAVE},
                                       {"counter", perfdata::kBranchCounters}});
  }
  // Privilege levels alone ask for every branch at those levels.
  return (filter & ~uint64_t{PERF_SAMPLE_BRANCH_PLM_ALL}) == 0 ? filter | PERF_SAMPLE_BRANCH_ANY
                                                               : filter;
}

clockid_t parse_clock(std::string_view text) {
  constexpr std::string_view kPrefix = "clock_";
  std::string name = lower_case(text);
  if (name.starts_with(kPrefix)) name.erase(0, kPrefix.size());
  const Names<clockid_t> clocks = {{"monotonic", CLOCK_MONOTONIC},
                                   {"mono", CLOCK_MONOTONIC},
                                   {"monotonic_raw", CLOCK_MONOTONIC_RAW},
                                   {"mono_raw", CLOCK_MONOTONIC_RAW},
                                   {"raw", CLOCK_MONOTONIC_RAW},
                                   {"boottime", CLOCK_BOOTTIME},
                                   {"boot", CLOCK_BOOTTIME},
                                   {"realtime", CLOCK_REALTIME},
                                   {"real", CLOCK_REALTIME},
                                   {"tai", CLOCK_TAI}};
  for (const auto& [known, clock] : clocks) {
    if (parse_number<clockid_t>(name) == clock) return clock;
  }
  return look_up(name, clocks);
}

uint64_t parse_ring_bytes(std::string_view text) {
  constexpr uint64_t kLargest = uint64_t{1} << 30;
  constexpr std::string_view kUnits = "BKMG";
  const auto page = static_cast<uint64_t>(::getpagesize());
  const size_t unit = text.empty() ? kUnits.npos : kUnits.find(absl::ascii_toupper(text.back()));
  const bool has_unit = unit != kUnits.npos;
  const auto count = parse_number<uint32_t>(text.substr(0, text.size() - (has_unit ? 1 : 0)));
  const uint64_t bytes = count.value_or(0) * (has_unit ? uint64_t{1} << (10 * unit) : page);
  if (bytes == 0 || bytes > kLargest) {
    fail_usage("'{}' is not a number of pages, or a size such as 4M, of at most 1G", text);
  }
  return std::bit_ceil(std::max(bytes, page));
}

}  // namespace hotline::capture
