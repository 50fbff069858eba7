#include "ingest/locator.h"

#include <algorithm>

namespace hotline::ingest {

using process::ModuleCatalog;

Locator::Locator(const process::History& history, const ReuseTimes& reuse_times,
                 bool keeps_load_bias)
    : history_(history), reuse_times_(reuse_times), keeps_load_bias_(keeps_load_bias) {}

void Locator::look_up_task(TaskIds task, process::Moment moment) {
  task_->state = history_.state_of(task, moment);
  task_->id = threads.local_id(task_->state.thread);
}

const process::Region& Locator::region_of(RuntimeAddress address, Privilege privilege) {
  constexpr int kNeighbourhoodBits = 20;  // Addresses this close tend to share a mapping.
  const process::View& current = view(privilege);
  const uint64_t key = (address.value >> kNeighbourhoodBits) + current.id;
  CachedRegion& cached = regions_[scatter(key, 32) % regions_.size()];
  if (cached.view != current.id || !cached.region.contains(address)) {
    cached = {current.id, current.find(address)};
  }
  return cached.region;
}

Locator::Found Locator::look_up(RuntimeAddress address, Privilege privilege, uint32_t tag) {
  const uint32_t is_return_address = tag % 2;
  const process::ImageId image = privilege > Privilege::Kernel
                                     ? process::ImageId::none()
                                     : region_of(address, privilege).image;
  if (!image.valid()) {
    return {
        {ModuleCatalog::unmapped(privilege), is_return_address, {address.value}, 0}, address, tag};
  }
  const auto [module, load_bias] = history_.images()[image];
  const std::vector<Time>& reuses = reuse_times_[module];
  const uint32_t generation = std::ranges::upper_bound(reuses, time_) - reuses.begin();
  const LocationKey key{module,
                        generation * 2 + is_return_address,
                        {address.value - load_bias},
                        keeps_load_bias_ ? load_bias : 0};
  return {key, address, reuses.empty() ? tag : 0};
}

size_t Locator::locate_callers(perfdata::Words callchain, size_t first, Privilege privilege,
                               LocationId* target) {
  const uint32_t tag = tag_of(privilege, true);
  const CachedAddress* const cache = addresses_.data();
  size_t count = 0;
  for (const size_t most = callchain.size() - first; count < most; ++count) {
    const RuntimeAddress address{callchain[first + count]};
    if (address.value >= PERF_CONTEXT_MAX) break;
    const CachedAddress& cached = cache[slot_of(address, tag)];
    if (cached.address == address && cached.tag == tag) [[likely]] {
      target[count] = cached.id;
    } else {
      target[count] = locate_slowly(address, privilege, tag);
    }
  }
  return count;
}

// An address that loses its slot moves to the one beside it, in the same line of memory.
LocationId Locator::locate_slowly(RuntimeAddress address, Privilege privilege, uint32_t tag) {
  const size_t slot = slot_of(address, tag);
  CachedAddress& beside = addresses_[slot ^ 1];
  if (beside.address != address || beside.tag != tag) {
    return intern(look_up(address, privilege, tag));
  }
  std::swap(beside, addresses_[slot]);
  return addresses_[slot].id;
}

LocationId Locator::intern(const Found& found) {
  const LocationId id = locations.local_id(found.key);
  const size_t slot = slot_of(found.address, found.tag);
  const CachedAddress before = std::exchange(addresses_[slot], {found.address, found.tag, id});
  if (before.tag != 0) addresses_[slot ^ 1] = before;
  return id;
}

void Locator::postpone(const Found& found, LocationId& target) {
  locations.prefetch(found.key);
  Postponed& oldest = postponed_[postponed_count_++ % postponed_.size()];
  if (oldest.target != nullptr) *oldest.target = intern(oldest.found);
  oldest = {found, &target};
}

void Locator::settle() {
  for (Postponed& one : postponed_) {
    if (one.target != nullptr) *std::exchange(one.target, nullptr) = intern(one.found);
  }
}

Privilege Locator::privilege_of(RuntimeAddress address) {
  // A 64-bit kernel has the upper half to itself. A 32-bit one starts where its mapping says.
  if (static_cast<int64_t>(address.value) < 0) return Privilege::Kernel;
  if (address.value > UINT32_MAX || region_of(address, Privilege::User).image.valid()) {
    return Privilege::User;
  }
  const process::Region& kernel = region_of(address, Privilege::Kernel);
  return kernel.image.valid() && kernel.first.value > 0 ? Privilege::Kernel : Privilege::User;
}

LocationId Locator::no_stack_marker() {
  return locations.local_id({ModuleCatalog::marker(), 0, {1}, 0});
}

LocationId Locator::cut_marker() {
  return locations.local_id({ModuleCatalog::marker(), 0, {0}, 0});
}

}  // namespace hotline::ingest
