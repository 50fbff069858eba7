// The samples of one interval of `top`, as places in binaries but without names. Each interval
// stands alone, so forgetting an old one frees all that only it used.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <vector>

#include "capture/sampling/stacks/binary_pool.h"
#include "profile/profile.h"

namespace hotline::capture {

struct Place {
  const Binary* binary = nullptr;  // Null for an address that nothing maps, and for a cut.
  ModuleId fixed_module = ModuleId::none();  // Then: one that every ModuleCatalog begins with.
  FileOffset offset{};
  bool is_return_address = false;

  bool operator==(const Place&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Place& it) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), it.binary, it.offset.value * 2 + it.is_return_address);
  }
};

struct Interval {
  struct Row {
    Time time;
    uint64_t period;
    EventId event;
    uint32_t thread;
    uint32_t cpu;
    uint32_t place;
    uint32_t stack_size;  // Its frames follow those of the row before.
  };

  std::vector<Row> rows;
  std::vector<uint32_t> frames;
  std::vector<Place> places;
  std::vector<Thread> threads;
  absl::flat_hash_map<const Binary*, std::shared_ptr<const Binary>> binaries;
  std::vector<Series> series;
  Diagnostics diagnostics;
  Time length = 0;  // Without pauses.
};

}  // namespace hotline::capture
