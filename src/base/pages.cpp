#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "base/error.h"

namespace hotline {
namespace {

constexpr size_t kSmallStep = size_t{64} << 10;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void prefer_huge_pages(void* block, size_t size) {
  if (size < kHugePage) return;
  // All of it, with the pages that it shares: a mapping that is split can no longer be resized.
  const size_t lead = reinterpret_cast<uintptr_t>(block) % ::getpagesize();
  ::madvise(static_cast<std::byte*>(block) - lead, size + lead, MADV_HUGEPAGE);
}

Pages::~Pages() {
  if (data_ != nullptr) ::munmap(data_, capacity_);
}

Pages Pages::of_file(int fd, size_t size, std::string_view name) {
  void* const view = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (view == MAP_FAILED) fail_errno("cannot map", name);
  Pages pages;
  pages.data_ = static_cast<std::byte*>(view);
  pages.capacity_ = size;
  return pages;
}

void Pages::grow(size_t size) {
  size = std::max(size, capacity_ * 2);
  // The kernel aligns a mapping to huge pages only if its size is a multiple of theirs.
  const size_t step = size > kHugePage / 4 ? kHugePage : kSmallStep;
  size = (size + step - 1) / step * step;
  void* const grown = data_ == nullptr ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                       : ::mremap(data_, capacity_, size, MREMAP_MAYMOVE);
  if (grown == MAP_FAILED) throw std::bad_alloc();
  prefer_huge_pages(grown, size);
  data_ = static_cast<std::byte*>(grown);
  capacity_ = size;
}

}  // namespace hotline
