// The three ways to point at code. Each is a type of its own, so that a conversion is always
// spelled out: a mapping turns a RuntimeAddress into a FileOffset, and the file's program headers
// turn that into an ElfAddress.
#pragma once

#include <compare>
#include <cstdint>
#include <utility>

namespace hotline {

template <typename Tag>
struct Address {
  uint64_t value;

  constexpr auto operator<=>(const Address&) const = default;
  constexpr Address operator+(uint64_t bytes) const { return {value + bytes}; }
  constexpr Address operator-(uint64_t bytes) const { return {value - bytes}; }
  constexpr uint64_t operator-(Address other) const { return value - other.value; }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Address address) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), address.value);
  }
};

// Where the code lay in the memory of a running process.
using RuntimeAddress = Address<struct RuntimeAddressTag>;
// Where it lies in its file. Code without a file (kernel, JIT) uses its run-time address here.
using FileOffset = Address<struct FileOffsetTag>;
// What symbols, DWARF and objdump call it.
using ElfAddress = Address<struct ElfAddressTag>;

}  // namespace hotline
