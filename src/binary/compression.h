// The compressed forms that parts of an ELF file come in. Damaged data gives no result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.h"

namespace hotline::binary {

// Each tells whether `packed` filled `plain` exactly.
bool inflate_zlib(Bytes packed, std::span<std::byte> plain);
bool inflate_zstd(Bytes packed, std::span<std::byte> plain);

// Empty on failure, which includes a result past 1 GiB.
std::vector<std::byte> inflate_xz(Bytes packed);

}  // namespace hotline::binary
