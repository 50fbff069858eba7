#include "symbols/jit/jit_history.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/parallel.h"

namespace hotline::symbols {
namespace {

// Of the functions that have lain at or beside an address. Past these, it is left unnamed.
constexpr ptrdiff_t kMostCompared = 4096;

class UsedMemory {
 public:
  // Marks the range as used, and tells whether any of it was before.
  bool use(RuntimeAddress start, RuntimeAddress end) {
    bool was_used = false;
    auto range = starts_by_end_.upper_bound(start);
    for (; range != starts_by_end_.end() && range->second < end; was_used = true) {
      start = std::min(start, range->second);
      end = std::max(end, range->first);
      range = starts_by_end_.erase(range);
    }
    starts_by_end_.emplace_hint(range, end, start);
    return was_used;
  }

 private:
  std::map<RuntimeAddress, RuntimeAddress> starts_by_end_;
};

}  // namespace

JitHistory::JitHistory(std::vector<JitFunction> functions, Times times)
    : functions_(std::move(functions)) {
  UsedMemory used;
  for (uint32_t index = 0; index < functions_.size(); ++index) {
    const JitFunction& function = functions_[index];
    const RuntimeAddress end = function.start + function.size;
    if (end <= function.start || function.size > UINT32_MAX) continue;
    if (times != Times::Absent && used.use(function.start, end)) {
      if (times == Times::Known) reuse_times_.push_back(function.time);
      is_ambiguous_ = times == Times::Unusable;
    }
    const auto level = static_cast<uint32_t>(std::bit_width(function.size - 1));
    const auto generation = static_cast<uint32_t>(reuse_times_.size());
    levels_ |= uint64_t{1} << level;
    for (uint64_t block = function.start.value >> level; block <= (end.value - 1) >> level; ++block)
      filings_.push_back({level, block, generation, index});
  }
  parallel_sort(std::span(filings_));
}

const JitFunction* JitHistory::find(RuntimeAddress address, uint32_t generation) const {
  const JitFunction* latest = nullptr;
  for (uint64_t levels = levels_; levels != 0; levels &= levels - 1) {
    const auto level = static_cast<uint32_t>(std::countr_zero(levels));
    const Filing bound{level, address.value >> level, generation, UINT32_MAX};
    const auto end = std::ranges::upper_bound(filings_, bound);
    for (auto filing = end; filing != filings_.begin();) {
      --filing;
      if (filing->level != level || filing->block != bound.block) break;
      if (end - filing > kMostCompared) return nullptr;
      const JitFunction* const function = &functions_[filing->function];
      if (!function->contains(address)) continue;
      if (is_ambiguous_ && latest != nullptr && latest->name != function->name) return nullptr;
      if (latest == nullptr || function > latest) latest = function;
      if (!is_ambiguous_) break;
    }
  }
  return latest;
}

}  // namespace hotline::symbols
