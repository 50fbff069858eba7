// Turns the threads and addresses of samples into ids. There is one for each worker thread, and
// its ids are local until they are merged. This is the innermost loop of loading: most frames
// cost one look into a cache.
#pragma once

#include <array>
#include <vector>

#include "base/scatter.h"
#include "ingest/interner.h"
#include "perfdata/sample.h"
#include "process/history.h"

namespace hotline::ingest {

// For each module, the times at which its JIT compiler reused addresses.
using ReuseTimes = Table<ModuleId, std::vector<Time>>;

// A Location before it has a name, in the order that Profile::locations promises.
struct LocationKey {
  ModuleId module;
  uint32_t variant;  // The code generation times two, plus one for a return address.
  FileOffset offset;
  uint64_t load_bias;

  Location location() const {
    return {.offset = offset,
            .load_bias = load_bias,
            .module = module,
            .code_generation = variant / 2,
            .is_return_address = variant % 2 != 0};
  }

  __uint128_t rough_order() const { return __uint128_t{module.value} << 64 | offset.value; }
  bool operator==(const LocationKey&) const = default;
  bool operator<(const LocationKey& other) const {
    if (module != other.module) return module < other.module;
    if (offset != other.offset) return offset < other.offset;
    return std::pair(load_bias, variant) < std::pair(other.load_bias, other.variant);
  }
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, LocationKey key) {  // NOLINT(readability-identifier-naming)
    const uint64_t small_fields = uint64_t{key.module.value} << 32 | key.variant;
    return Hash::combine(std::move(hash), key.offset.value, small_fields ^ key.load_bias);
  }
};

class Locator {
 public:
  Locator(const process::History& history, const ReuseTimes& reuse_times, bool keeps_load_bias);

  // Later calls are about this thread at this moment.
  ThreadId enter(TaskIds task, process::Moment moment, Time time) {
    time_ = time;
    task_ = &tasks_[static_cast<uint32_t>(task.tid) % tasks_.size()];
    const process::ThreadKey& thread = task_->state.thread;
    const bool is_known = task_->id.valid() && thread.tid == task.tid && thread.pid == task.pid &&
                          task_->state.validity.contains(moment);
    if (!is_known) [[unlikely]]
      look_up_task(task, moment);
    return task_->id;
  }

  LocationId locate(RuntimeAddress address, Privilege privilege, bool is_return_address = false) {
    const uint32_t tag = tag_of(privilege, is_return_address);
    const CachedAddress& cached = cache_slot(address, tag);
    if (cached.address == address && cached.tag == tag) [[likely]]
      return cached.id;
    return locate_slowly(address, privilege, tag);
  }

  // Puts the return addresses from `first` up to the next word that names a context at `target`,
  // and tells how many those are. This is locate() with all that it can out of the loop.
  size_t locate_callers(perfdata::Words callchain, size_t first, Privilege privilege,
                        LocationId* target);

  // Like locate(), but `target` may be set as late as in settle(). The table of a large program
  // does not fit the processor's cache, and this overlaps the waits for it.
  void locate_soon(RuntimeAddress address, Privilege privilege, LocationId& target) {
    const uint32_t tag = tag_of(privilege, false);
    const CachedAddress& cached = cache_slot(address, tag);
    if (cached.address == address && cached.tag == tag) {
      target = cached.id;
    } else {
      postpone(look_up(address, privilege, tag), target);
    }
  }
  void settle();

  // For a branch or a data address, which the record does not say is the kernel's or the user's.
  LocationId locate_anywhere(RuntimeAddress address) {
    return locate(address, privilege_of(address));
  }
  Privilege privilege_of(RuntimeAddress address);

  // The frame that shows where a stack was cut.
  LocationId cut_marker();
  // The place of a wait whose stack could not be seen.
  LocationId no_stack_marker();

  // The mapping around an address of the current thread.
  const process::Region& region_of(RuntimeAddress address, Privilege privilege);
  const process::View& view(Privilege privilege) const {
    return privilege == Privilege::User ? task_->state.user : task_->state.kernel;
  }

  Interner<process::ThreadKey, ThreadId> threads;
  Interner<LocationKey, LocationId> locations;

 private:
  static constexpr int kCacheBits = 16;

  struct CachedTask {
    process::TaskState state;
    ThreadId id = ThreadId::none();
  };
  struct CachedAddress {
    RuntimeAddress address;
    uint32_t tag;
    LocationId id;
  };
  struct CachedRegion {
    uint32_t view = 0;
    process::Region region;
  };

  struct Found {
    LocationKey key;
    RuntimeAddress address;
    uint32_t tag;  // 0 if the answer depends on the time, and so must not be cached.
  };
  struct Postponed {
    Found found;
    LocationId* target = nullptr;
  };

  // Tells apart all the meanings that one address can have.
  uint32_t tag_of(Privilege privilege, bool is_return_address) const {
    const auto other = static_cast<uint32_t>(privilege);  // Nothing is mapped for these.
    return (privilege > Privilege::Kernel ? ~other : view(privilege).id) * 2 +
           (is_return_address ? 1 : 0);
  }
  static size_t slot_of(RuntimeAddress address, uint32_t tag) {
    return scatter(address.value + tag, kCacheBits);
  }
  CachedAddress& cache_slot(RuntimeAddress address, uint32_t tag) {
    return addresses_[slot_of(address, tag)];
  }

  void look_up_task(TaskIds task, process::Moment moment);
  LocationId locate_slowly(RuntimeAddress address, Privilege privilege, uint32_t tag);
  Found look_up(RuntimeAddress address, Privilege privilege, uint32_t tag);
  LocationId intern(const Found& found);
  void postpone(const Found& found, LocationId& target);

  const process::History& history_;
  const ReuseTimes& reuse_times_;
  bool keeps_load_bias_;
  Time time_ = 0;
  CachedTask* task_ = nullptr;
  std::array<CachedTask, 64> tasks_;
  std::array<CachedRegion, 256> regions_;
  std::array<Postponed, 16> postponed_{};
  size_t postponed_count_ = 0;
  Column<CachedAddress> addresses_{size_t{1} << kCacheBits};
};

}  // namespace hotline::ingest
