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
  const uint64_t hash = ((address.value >> kNeighbourhoodBits) + current.id) * kScatter;
  CachedRegion& cached = regions_[(hash >> 32) % regions_.size()];
  if (cached.view != current.id || !cached.region.contains(address)) {
    cached = {current.id, current.find(address)};
  }
  return cached.region;
}

LocationId Locator::look_up_address(RuntimeAddress address, Privilege privilege,
                                    CachedAddress& cached, uint32_t tag) {
  const uint32_t is_return_address = tag % 2;
  const process::ImageId image = region_of(address, privilege).image;
  if (!image.valid()) {
    cached = {address, tag, unmapped(address, privilege, is_return_address != 0)};
    return cached.id;
  }
  const auto [module, load_bias] = history_.images()[image];
  const std::vector<Time>& reuses = reuse_times_[module];
  const uint32_t generation = std::ranges::upper_bound(reuses, time_) - reuses.begin();
  const LocationId id = locations.local_id({module,
                                            generation * 2 + is_return_address,
                                            {address.value - load_bias},
                                            keeps_load_bias_ ? load_bias : 0});
  if (reuses.empty()) cached = {address, tag, id};  // Otherwise the answer depends on the time.
  return id;
}

LocationId Locator::unmapped(RuntimeAddress address, Privilege privilege, bool is_return_address) {
  return locations.local_id(
      {ModuleCatalog::unmapped(privilege), is_return_address ? 1U : 0U, {address.value}, 0});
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
