// Where a tracepoint's fields lie in its samples, as the "field:" lines of its format say. Nothing
// here trusts those lines, or the sample: what lies outside the sample reads as empty.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace hotline::tracepoints {

// One of C's. A value of it is kept in 64 bits, extended by its sign.
struct IntegerType {
  uint8_t size = 8;
  bool is_signed = false;

  // "unsigned int", "s8", "void *". Nothing for a name that only the kernel's source explains.
  static std::optional<IntegerType> named(std::string_view name, uint8_t long_size);

  uint64_t narrow(uint64_t value) const {
    const int unused = 64 - 8 * size;
    value <<= unused;
    return is_signed ? static_cast<int64_t>(value) >> unused : value >> unused;
  }
  // The element at `index`, if `array` reaches that far.
  std::optional<uint64_t> element(Bytes array, uint64_t index) const {
    if (index >= array.size() >> std::countr_zero(size)) return std::nullopt;
    const std::byte* const at = &array[index * size];
    if (size >= 4) return size == 8 ? load<uint64_t>(at) : narrow(load<uint32_t>(at));
    return narrow(size == 2 ? load<uint16_t>(at) : load<uint8_t>(at));
  }
};

struct Field {
  enum class Kind : uint8_t {
    Number,
    Array,     // Without a size, it runs to the end of the sample.
    Dynamic,   // The offset and the size of an array further on, in 16 bits each.
    Relative,  // Likewise, with an offset that counts from the end of the field.
  };

  std::string_view name;
  std::string_view type_name;
  Kind kind = Kind::Number;
  uint16_t offset = 0;
  uint16_t size = 0;
  IntegerType type;  // Of an array, that of its elements.

  // Its own bytes, or those of the array that it points to.
  Bytes in(Bytes sample) const;
  // The first few fields are those that every tracepoint has.
  bool is_common() const { return name.starts_with("common_"); }
};

// The views point into `description`. Lines that cannot be read are left out.
std::vector<Field> read_fields(std::string_view description, uint8_t long_size);

}  // namespace hotline::tracepoints
