#include "binary/checksums.h"

#include <libdeflate.h>

#include <algorithm>
#include <ranges>

// From libiberty, which does not install the header.
extern "C" void* md5_buffer(const char* bytes, size_t size, void* digest);

namespace hotline::binary {

uint32_t debug_link_checksum(Bytes file) { return libdeflate_crc32(0, file.data(), file.size()); }

bool has_checksum(Bytes source, const SourceChecksum& checksum) {
  alignas(uint32_t) SourceChecksum digest{};
  md5_buffer(reinterpret_cast<const char*>(source.data()), source.size(), digest.data());
  // GNU as stores it as a number, and so backwards.
  return digest == checksum || std::ranges::equal(digest | std::views::reverse, checksum);
}

}  // namespace hotline::binary
