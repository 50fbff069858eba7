#include "analysis/branches/transfers.h"

#include <absl/container/flat_hash_map.h>

#include <tuple>

#include "analysis/branches/flows.h"
#include "analysis/branches/stacks.h"

namespace hotline::analysis {
namespace {

// `from` above `start` in one word, then `to`.
using TransferKey = std::pair<uint64_t, LocationId>;
using TransferSums = absl::flat_hash_map<TransferKey, TakenCounts>;

enum class Interest : uint8_t { Null, Other, Wanted };

Table<LocationId, Interest> interest_in(const Profile& profile, std::span<const FunctionId> only) {
  Table<FunctionId, Interest> functions(profile.functions.size(),
                                        only.empty() ? Interest::Wanted : Interest::Other);
  for (const FunctionId function : only) functions[function] = Interest::Wanted;
  Table<LocationId, Interest> locations;
  locations.reserve(profile.locations.size());
  for (const Location& location : profile.locations) {
    locations.add(is_null_address(profile, location) ? Interest::Null
                                                     : functions[location.function]);
  }
  return locations;
}

void merge_equal(std::vector<Transfer>& transfers) {
  const auto key = [](const Transfer& it) { return std::tuple(it.from, it.start, it.to); };
  std::ranges::sort(transfers, {}, key);
  size_t kept = 0;
  for (const Transfer& transfer : transfers) {
    if (kept > 0 && key(transfers[kept - 1]) == key(transfer)) {
      transfers[kept - 1].counts += transfer.counts;
    } else {
      transfers[kept++] = transfer;
    }
  }
  transfers.resize(kept);
}

}  // namespace

Table<FunctionId, std::vector<Transfer>> count_transfers(const Selection& selection,
                                                         std::span<const FunctionId> only) {
  const Profile& profile = selection.profile();
  const Table<LocationId, Interest> interest = interest_in(profile, only);
  PerWorker<TransferSums> partial;
  const bool has_paths = branch_detail(profile) == BranchDetail::Paths;
  for_each_branch_stack(selection, [&](const BranchStack& stack) {
    // A filtered entry's cycles span many paths, and would spoil the mean of its branch.
    if (has_paths && !stack.has_paths) return;
    TransferSums& sums = partial.local();
    LocationId start = LocationId::none();
    for (const Branch& entry : std::views::reverse(stack.entries)) {
      if (interest[entry.from] == Interest::Wanted) {
        sums[{uint64_t{entry.from.value} << 32 | start.value, entry.to}].add(entry);
      }
      const bool begins_path = stack.has_paths && interest[entry.to] != Interest::Null;
      start = begins_path ? entry.to : LocationId::none();
    }
  });

  Table<FunctionId, std::vector<Transfer>> transfers(profile.functions.size());
  for (const TransferSums* sums : partial.all()) {
    for (const auto& [key, counts] : *sums) {
      const LocationId from = LocationId::at(key.first >> 32);
      transfers[profile.locations[from].function].push_back(
          {LocationId::at(key.first), from, key.second, counts});
    }
  }
  parallel_ranges(transfers.size(), 64, [&](size_t index, size_t end) {
    for (; index < end; ++index) merge_equal(transfers[FunctionId::at(index)]);
  });
  return transfers;
}

}  // namespace hotline::analysis
