// The identity of a binary's contents, as the linker stored it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

#include "base/bytes.h"

namespace hotline {

class BuildId {
 public:
  // perf.data and the kernel keep no more than this of a longer id.
  static constexpr size_t kMaxSize = 20;

  BuildId() = default;
  explicit BuildId(Bytes bytes);

  bool empty() const { return size_ == 0; }
  Bytes bytes() const { return Bytes(bytes_).first(size_); }
  std::string hex() const;

  // Old recordings pad a short id with zeros and lose its size, so the size takes no part.
  bool operator==(const BuildId& other) const { return bytes_ == other.bytes_; }
  auto operator<=>(const BuildId& other) const { return bytes_ <=> other.bytes_; }

 private:
  std::array<std::byte, kMaxSize> bytes_{};
  uint8_t size_ = 0;
};

}  // namespace hotline
