#include "base/pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <new>

#ifdef HOTLINE_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

#include "base/error.h"
#include "base/memory_limits.h"
#include "base/temporary_file.h"

namespace hotline {
namespace {

constexpr size_t kSmallStep = size_t{64} << 10;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kLargeBlock = size_t{8} << 20;
constexpr size_t kLargestBlock = size_t{1} << 46;

std::atomic<size_t> bytes_in_memory = 0;

void* map_writable(size_t size, int file) {
  const int kind = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
  return ::mmap(nullptr, size, PROT_READ | PROT_WRITE, kind, file, 0);
}

// A full disk must show here, and not as SIGBUS at some later store. An attempt that cannot succeed
// is not made: it would fill the disk before it failed.
void claim_disk_space(int file, size_t size) {
  const auto missing = static_cast<off_t>(size) - ::lseek(file, 0, SEEK_END);
  if (missing <= 0) return;
  struct statvfs disk{};
  const bool is_full =
      ::fstatvfs(file, &disk) == 0 && std::cmp_greater(missing, disk.f_bavail * disk.f_frsize);
  errno = is_full ? ENOSPC : ::posix_fallocate(file, static_cast<off_t>(size) - missing, missing);
  if (errno != 0) fail_errno("cannot write", name_of_temporary_file());
}

}  // namespace

void prefer_huge_pages(void* block, size_t size) {
  if (size < kHugePage) return;
  // All of it, with the pages that it shares: a mapping that is split can no longer be resized.
  const size_t lead = reinterpret_cast<uintptr_t>(block) % ::getpagesize();
  ::madvise(static_cast<std::byte*>(block) - lead, size + lead, MADV_HUGEPAGE);
}

Pages::~Pages() {
  if (data_ != nullptr) ::munmap(data_, capacity_);
  if (temporary_file_ >= 0) {
    ::close(temporary_file_);
  } else {
    bytes_in_memory -= capacity_;
  }
}

Pages Pages::of_file(int fd, size_t offset, size_t size, std::string_view name) {
  void* const view = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, static_cast<off_t>(offset));
  // Callers go on without a file that they cannot read, but must not for want of memory.
  if (view == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (view == MAP_FAILED) fail_errno("cannot map", name);
#ifdef HOTLINE_SANITIZE
  // The rest of the last page reads as zeros, which would hide a read past the end.
  ASAN_POISON_MEMORY_REGION(static_cast<char*>(view) + size, -size % ::getpagesize());
#endif
  Pages pages;
  pages.data_ = static_cast<std::byte*>(view);
  pages.capacity_ = size;
  bytes_in_memory += size;
  return pages;
}

size_t Pages::total_in_memory() { return bytes_in_memory; }

void Pages::grow(size_t size) {
  if (size > kLargestBlock) throw std::bad_alloc();
  size = std::max(size, capacity_ + (capacity_ < kLargeBlock ? capacity_ : capacity_ / 4));
  // The kernel aligns a mapping to huge pages only if its size is a multiple of theirs.
  // A job can have thousands of tiny columns, which get one page each.
  const size_t page = ::getpagesize();
  const size_t step = size > kHugePage / 4 ? kHugePage : size > page ? kSmallStep : page;
  size = (size + step - 1) / step * step;
  if (temporary_file_ < 0 && size >= kLargeBlock &&
      bytes_in_memory + size - capacity_ > memory_limit() / 2) {
    move_to_temporary_file();
  }
  if (temporary_file_ >= 0) claim_disk_space(temporary_file_, size);
  void* const grown = data_ == nullptr ? map_writable(size, temporary_file_)
                                       : ::mremap(data_, capacity_, size, MREMAP_MAYMOVE);
  if (grown == MAP_FAILED) throw std::bad_alloc();
  if (temporary_file_ < 0) {
    prefer_huge_pages(grown, size);
    bytes_in_memory += size - capacity_;
  }
  data_ = static_cast<std::byte*>(grown);
  capacity_ = size;
}

// Leaves the contents in the file, for grow() to map. Without a folder for such files, they stay.
void Pages::move_to_temporary_file() {
  Descriptor file = open_temporary_file();
  if (!file) return;
  write_all(file.get(), {data_, capacity_}, name_of_temporary_file());
  *this = {};
  temporary_file_ = file.release();
}

}  // namespace hotline
