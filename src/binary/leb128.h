// DWARF's integers of varying length: seven bits a byte, lowest first.
#pragma once

#include <cstdint>

#include "base/bytes.h"

namespace hotline::binary {

template <bool is_signed>
uint64_t read_leb128(ByteReader& reader) {
  uint64_t value = 0;
  for (unsigned shift = 0;;) {
    const uint8_t byte = reader.u8();
    if (shift < 64) {
      value |= uint64_t{byte & 0x7fU} << shift;
      shift += 7;
    }
    if (byte & 0x80) continue;
    if (is_signed && (byte & 0x40) && shift < 64) value |= ~uint64_t{0} << shift;
    return value;
  }
}

inline uint64_t read_uleb128(ByteReader& reader) { return read_leb128<false>(reader); }

inline int64_t read_sleb128(ByteReader& reader) {
  return static_cast<int64_t>(read_leb128<true>(reader));
}

}  // namespace hotline::binary
