// Finds the entry that describes an address in .eh_frame or .debug_frame. The first comes with a
// sorted index, in .eh_frame_hdr, that is searched in place; otherwise one is built on first use.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/address.h"
#include "base/bytes.h"
#include "binary/call_frames.h"

namespace hotline::binary {

struct PlacedBytes {
  ElfAddress address{};
  Bytes bytes;
};

// Where .eh_frame starts according to .eh_frame_hdr, for a file without section headers.
std::optional<ElfAddress> entries_named_by(const PlacedBytes& header);

// What DWARF calls a CIE: the part that many functions share.
struct CommonEntry {
  uint64_t code_alignment = 1;
  int64_t data_alignment = 1;
  uint64_t return_register = 0;
  uint8_t pointer_encoding = 0;
  bool has_augmentation_data = false;
  bool is_signal_frame = false;
  Bytes instructions;
};

// What DWARF calls an FDE.
struct FrameEntry {
  CommonEntry common;
  CodeBounds code;
  Bytes instructions;
};

class FrameSection {
 public:
  enum class Flavour : uint8_t { EhFrame, DebugFrame };

  FrameSection(Flavour flavour, PlacedBytes entries, PlacedBytes header, bool is_64_bit);

  // Throws an Error if the entry is damaged.
  std::optional<FrameEntry> entry_at(ElfAddress address) const;
  // Reads an address that lies among this section's entries.
  ElfAddress read_address(ByteReader& reader, const CommonEntry& common) const;

 private:
  struct IndexRow {
    ElfAddress start;
    uint64_t offset;
  };
  struct RawEntry;

  void adopt_header();
  void build_index() const;
  std::optional<uint64_t> search(ElfAddress address) const;
  RawEntry raw_entry(uint64_t offset) const;
  CommonEntry common_entry(uint64_t offset) const;
  FrameEntry frame_entry(const RawEntry& raw) const;
  uint64_t read_encoded(ByteReader& reader, uint8_t encoding, const PlacedBytes& within) const;

  Flavour flavour_;
  PlacedBytes entries_;
  PlacedBytes header_;
  bool is_64_bit_;
  Bytes header_table_;
  mutable std::once_flag indexed_;
  mutable std::vector<IndexRow> index_;
};

}  // namespace hotline::binary
