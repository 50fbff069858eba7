// Views of raw bytes, and the one checked reader that every binary parser uses. All formats that
// hotline reads are little-endian, like the machines that it runs on.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace hotline {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

// Reads a value at any alignment. The caller has checked the bounds.
template <typename T>
  requires std::is_trivially_copyable_v<T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// Consumes bytes from the front. Reading past the end throws an Error that names `what`, so that
// parsers read straight down without checks of their own.
class ByteReader {
 public:
  ByteReader(Bytes bytes, const char* what) : rest_(bytes), what_(what) {}

  Bytes take(uint64_t size) {
    if (size > rest_.size()) [[unlikely]]
      fail_short(what_);
    const Bytes taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  // Safe against a false count, whose product with the size would overflow.
  Bytes take_array(uint64_t count, size_t element_size) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(count, element_size, &size)) [[unlikely]]
      fail_short(what_);
    return take(size);
  }

  template <typename T>
  T read() {
    return load<T>(take(sizeof(T)).data());
  }
  uint8_t u8() { return read<uint8_t>(); }
  uint16_t u16() { return read<uint16_t>(); }
  uint32_t u32() { return read<uint32_t>(); }
  uint64_t u64() { return read<uint64_t>(); }

  // A field of fixed size that holds text padded with NULs.
  std::string_view padded_string(uint64_t size) {
    const std::string_view field = as_text(take(size));
    return field.substr(0, field.find('\0'));
  }

  // Text up to a NUL, which is consumed too.
  std::string_view c_string() {
    const size_t length = as_text(rest_).find('\0');
    if (length == std::string_view::npos) fail_short(what_);
    return as_text(take(length + 1).first(length));
  }

  void skip(uint64_t size) { take(size); }
  Bytes rest() const { return rest_; }
  size_t remaining() const { return rest_.size(); }
  bool empty() const { return rest_.empty(); }

 private:
  [[noreturn]] static void fail_short(const char* what);

  Bytes rest_;
  const char* what_;
};

}  // namespace hotline
