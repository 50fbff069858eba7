#include "symbols/kernel/kernel.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/resolved_path.h"
#include "symbols/files/identity.h"

namespace hotline::symbols {
namespace {

Descriptor open_in_proc(const char* path) { return Descriptor(::open(path, O_RDONLY | O_CLOEXEC)); }

std::unique_ptr<Kallsyms> list_in(Descriptor file) {
  return file ? std::make_unique<Kallsyms>(std::move(file), Kallsyms::Order::Ascending) : nullptr;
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

std::unique_ptr<Kallsyms> read_given_kallsyms(const std::string& path) {
  ResolvedPath given(path);
  Descriptor file = given.open(O_RDONLY);
  if (!file) given.fail("cannot use --kallsyms");
  auto list = std::make_unique<Kallsyms>(std::move(file), Kallsyms::Order::Unknown);
  if (!list->has_addresses())
    fail("{} lists no kernel addresses; as root, copy the recorded machine's /proc/kallsyms", path);
  return list;
}

}  // namespace

SharedLists::SharedLists(const std::string& given_path)
    : given_(given_path.empty() ? nullptr : read_given_kallsyms(given_path)) {}

Kallsyms* SharedLists::live() const {
  return live_.get([] { return list_in(open_in_proc("/proc/kallsyms")); }).get();
}

Kernel::Kernel(const FileFinder& finder, const SharedLists& lists, const Module& image,
               Origin origin)
    : finder_(finder),
      origin_(std::move(origin)),
      is_running_(is_running_kernel(image.build_id, origin_)),
      given_(lists.given()) {
  if (!image.build_id.empty())
    cached_ = list_in(open_regular_file(finder.cache_path(image.build_id, "kallsyms")));
  // A recording that was cut off names no kernel, but still has the exact bounds of its code.
  const bool is_nameless = image.build_id.empty() && origin_.kernel_release.empty();
  if (is_running_ || is_nameless) live_ = lists.live();
  if (is_nameless)
    is_running_ = live_ != nullptr && is_from_this_boot(origin_) && has_bounds_of(image, *live_);
  if (!is_running_) live_ = nullptr;
  Kallsyms* const first = cached_ ? cached_.get() : live_;
  if (given_ == nullptr && first != nullptr && image.recorded_symbols.empty())
    reader_ = std::jthread([first](const std::stop_token& stop) { first->read_ahead(stop); });
}

Kallsyms* Kernel::usable(Kallsyms* list) const {
  reader_.request_stop();  // From here on, the questions say how far to read.
  return list != nullptr && list->has_addresses() ? list : nullptr;
}

Descriptor open_kernel_memory() { return open_in_proc("/proc/kcore"); }

std::vector<std::byte> read_kernel_memory(RuntimeAddress start, uint64_t size) try {
  constexpr uint64_t kHeadersSize = 64 << 10;
  constexpr uint64_t kLargestRead = 64 << 20;
  const Descriptor core = open_kernel_memory();
  if (!core) return {};
  const auto headers = binary::ElfFile::of_memory(read_at(core.get(), 0, kHeadersSize), "kcore");
  const std::optional<FileOffset> offset = headers->offset_of({start.value});
  if (!offset) return {};
  return read_at(core.get(), offset->value, std::min(size, kLargestRead));
} catch (const Error&) {
  return {};
}

}  // namespace hotline::symbols
