#include "capture/sampling/draining/ring.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace hotline::capture {

std::unique_ptr<Ring> Ring::map(int event_fd, uint64_t size) {
  void* const pages =
      ::mmap(nullptr, size + ::getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, event_fd, 0);
  return std::unique_ptr<Ring>(pages == MAP_FAILED ? nullptr : new Ring(pages, size));
}

Ring::~Ring() { ::munmap(pages_, size_ + ::getpagesize()); }

void Ring::drain(FunctionRef<void(perfdata::Record)> visit, bool makes_room) {
  auto& control = *static_cast<perf_event_mmap_page*>(pages_);
  const std::byte* const data = static_cast<const std::byte*>(pages_) + control.data_offset;
  const uint64_t head = std::atomic_ref(control.data_head).load(std::memory_order_acquire);
  const auto make_room = [&] {
    if (makes_room) std::atomic_ref(control.data_tail).store(tail_, std::memory_order_release);
  };
  for (make_room(); tail_ != head; make_room()) {
    const uint64_t at = tail_ & (size_ - 1);
    perfdata::Record record(data + at);  // Records are aligned, so a header never wraps.
    const size_t size = record.size();
    if (at + size > size_) {
      wrapped_.assign(data + at, data + size_);
      wrapped_.insert(wrapped_.end(), data, data + (at + size - size_));
      record = perfdata::Record(wrapped_.data());
    }
    visit(record);
    tail_ += size;
  }
}

}  // namespace hotline::capture
