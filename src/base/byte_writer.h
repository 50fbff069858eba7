// Bytes under construction: the counterpart of ByteReader.
#pragma once

#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.h"

namespace hotline {

class ByteWriter {
 public:
  void append(Bytes bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  template <typename T>
    requires std::is_trivially_copyable_v<T>
  void write(const T& value) {
    append(std::as_bytes(std::span(&value, 1)));
  }
  void u8(uint8_t value) { write(value); }
  void u32(uint32_t value) { write(value); }
  void u64(uint64_t value) { write(value); }

  void c_string(std::string_view text) {
    append(as_bytes(text));
    u8(0);
  }
  void zeros(size_t count) { bytes_.resize(size() + count); }
  // Appends zeros until what was written since `start` is a multiple of `alignment`.
  void pad(size_t start, size_t alignment = 8) {
    zeros((alignment - (size() - start) % alignment) % alignment);
  }

  // Replaces what was written at `offset`, such as a size that was not yet known.
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  void patch(size_t offset, const T& value) {
    std::memcpy(bytes_.data() + offset, &value, sizeof value);
  }

  Bytes bytes() const { return bytes_; }
  size_t size() const { return bytes_.size(); }
  bool empty() const { return bytes_.empty(); }
  void truncate(size_t size) { bytes_.resize(size); }
  void reserve(size_t size) { bytes_.reserve(size); }
  void clear() { bytes_.clear(); }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace hotline
