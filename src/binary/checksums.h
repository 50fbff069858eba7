// The checksums by which a binary identifies other files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bytes.h"

namespace hotline::binary {

// Of a debug file, in .gnu_debuglink.
uint32_t debug_link_checksum(Bytes file);

// Of a source file, in a line table of DWARF 5.
using SourceChecksum = std::array<std::byte, 16>;
bool has_checksum(Bytes source, const SourceChecksum& checksum);

}  // namespace hotline::binary
