// One unit's part of .debug_line, DWARF 2 to 5. libdw sorts all of a unit's rows into one list,
// where those of functions that the linker dropped, which begin at zero, fall among the real ones
// and give wrong lines. Here each sequence is run on its own, and no row is stored.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binary/checksums.h"
#include "binary/dwarf/sections.h"

namespace hotline::binary {

// Linkers give dropped code the address 0, 1, -1 or -2.
inline bool is_dropped_code(uint64_t address) {
  return address + 2 <= 3 || address == UINT32_MAX || address == UINT32_MAX - 1;
}

class LineTable {
 public:
  struct Place {
    uint64_t file = UINT64_MAX;
    uint32_t line = 0;
  };

  // A table that is absent or damaged is empty. `folder` is where the unit was compiled.
  LineTable(const DwarfSections& sections, uint64_t offset, std::string_view folder);

  // One for each of the sorted `addresses`.
  std::vector<Place> places_at(std::span<const ElfAddress> addresses) const;
  // Empty if there is no such file.
  std::string path_of(uint64_t file) const;
  // Null if it has none. It lives as long as the sections.
  const SourceChecksum* checksum_of(uint64_t file) const {
    return file < files_.size() ? files_[file].checksum : nullptr;
  }

 private:
  struct Path {
    std::string_view name;
    uint64_t folder = 0;
    const SourceChecksum* checksum = nullptr;
  };
  class Run;

  void read_header(const DwarfSections& sections, ByteReader section);
  void read_old_paths(ByteReader& header);
  std::vector<Path> read_paths(const DwarfSections& sections, ByteReader& header) const;
  uint64_t read_offset(ByteReader& reader) const { return is_wide_ ? reader.u64() : reader.u32(); }

  std::string_view unit_folder_;
  bool is_wide_ = false;  // 64-bit DWARF.
  uint8_t instruction_size_ = 1;
  int8_t line_base_ = 0;
  uint8_t line_range_ = 1;
  Bytes operand_counts_;  // Of the standard opcodes, from 1.
  std::vector<Path> folders_;
  std::vector<Path> files_;
  Bytes program_;
};

}  // namespace hotline::binary
