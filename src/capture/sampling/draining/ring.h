// One of the kernel's ring buffers, as perf_event_open(2) describes it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/function_ref.h"
#include "perfdata/format.h"

namespace hotline::capture {

class Ring {
 public:
  // Null, with errno set, if it cannot be mapped.
  static std::unique_ptr<Ring> map(int event_fd, uint64_t size);
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring();

  // Visits the records that are new. With `makes_room`, the kernel may then write over them.
  void drain(FunctionRef<void(perfdata::Record)> visit, bool makes_room);

 private:
  Ring(void* pages, uint64_t size) : pages_(pages), size_(size) {}

  void* pages_;  // The control page, and then `size_` bytes of records.
  uint64_t size_;
  uint64_t tail_ = 0;
  std::vector<std::byte> wrapped_;
};

}  // namespace hotline::capture
