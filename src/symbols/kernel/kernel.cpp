#include "symbols/kernel/kernel.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "symbols/files/identity.h"

namespace hotline::symbols {
namespace {

std::unique_ptr<Kallsyms> open_list(const std::string& path, Kallsyms::Order order) {
  Descriptor file = open_regular_file(path);
  return file ? std::make_unique<Kallsyms>(std::move(file), order) : nullptr;
}

bool has_bounds_of(const Module& image, Kallsyms& list) {
  return image.anchor_address.value != 0 && list.has_addresses() &&
         list.address_of(image.anchor_symbol) == image.anchor_address &&
         list.address_of("_etext") == image.end_of_code;
}

std::vector<std::byte> read_at(int fd, uint64_t offset, uint64_t size) {
  std::vector<std::byte> bytes(size);
  bytes.resize(std::max<ssize_t>(0, ::pread(fd, bytes.data(), size, static_cast<off_t>(offset))));
  return bytes;
}

}  // namespace

Kernel::Kernel(const FileFinder& finder, Kallsyms* given, const Module& image, Origin origin)
    : finder_(finder),
      origin_(std::move(origin)),
      is_running_(is_running_kernel(image.build_id, origin_)),
      given_(given) {
  if (!image.build_id.empty())
    cached_ = open_list(finder.cache_path(image.build_id, "kallsyms"), Kallsyms::Order::Ascending);
  // A recording that was cut off names no kernel, but still has the exact bounds of its code.
  const bool is_nameless = image.build_id.empty() && origin_.kernel_release.empty();
  if (is_running_ || is_nameless) live_ = open_list("/proc/kallsyms", Kallsyms::Order::Ascending);
  if (is_nameless)
    is_running_ = live_ && is_from_this_boot(origin_) && has_bounds_of(image, *live_);
  if (!is_running_) live_.reset();
  Kallsyms* const first = cached_ ? cached_.get() : live_.get();
  if (given == nullptr && first != nullptr)
    reader_ = std::jthread([first](const std::stop_token& stop) { first->read_ahead(stop); });
}

Kallsyms* Kernel::usable(Kallsyms* list) const {
  reader_.request_stop();  // From here on, the questions say how far to read.
  return list != nullptr && list->has_addresses() ? list : nullptr;
}

std::unique_ptr<Kallsyms> read_given_kallsyms(const std::string& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) fail_errno("cannot use --kallsyms", path);
  auto list = std::make_unique<Kallsyms>(std::move(file), Kallsyms::Order::Unknown);
  if (!list->has_addresses())
    fail("{} lists no kernel addresses; as root, copy the recorded machine's /proc/kallsyms", path);
  return list;
}

std::vector<std::byte> read_kernel_memory(RuntimeAddress start, uint64_t size) try {
  constexpr uint64_t kHeadersSize = 64 << 10;
  constexpr uint64_t kLargestRead = 64 << 20;
  const Descriptor core = open_regular_file("/proc/kcore");
  if (!core) return {};
  const auto headers = binary::ElfFile::of_memory(read_at(core.get(), 0, kHeadersSize), "kcore");
  const std::optional<FileOffset> offset = headers->offset_of({start.value});
  if (!offset) return {};
  return read_at(core.get(), offset->value, std::min(size, kLargestRead));
} catch (const Error&) {
  return {};
}

}  // namespace hotline::symbols
