// The samples of one interval of `top`, as places in binaries but without names. Its numbers of
// modules, places and threads are its own.
#pragma once

#include <memory>
#include <vector>

#include "capture/sampling/stacks/binary_pool.h"
#include "process/module_catalog.h"
#include "profile/profile.h"

namespace hotline::capture {

struct Place {
  FileOffset offset{};
  uint32_t module = 0;
  bool is_return_address = false;

  bool operator==(const Place&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Place& it) {  // NOLINT(readability-identifier-naming)
    const uint64_t rest = uint64_t{it.module} * 2 + (it.is_return_address ? 1 : 0);
    return Hash::combine(std::move(hash), it.offset.value ^ rest << 40);
  }
};

struct Interval {
  struct Row {
    uint64_t period;
    EventId event;
    uint32_t thread;
    uint32_t cpu;
    uint32_t stack_size;
  };

  std::vector<Row> rows;
  // Numbers of places. For each row in turn: where it was taken, and then its stack.
  std::vector<uint32_t> frames;
  std::vector<Place> places;
  // By module. Null for those that every ModuleCatalog begins with, which keep their numbers.
  std::vector<std::shared_ptr<const Binary>> binaries{process::ModuleCatalog::marker().value + 1};
  std::vector<Thread> threads;
  std::vector<Series> series;
  Diagnostics diagnostics;
  Time length = 0;  // Without pauses.
};

}  // namespace hotline::capture
