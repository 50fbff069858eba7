// Which compilation unit describes each address. libdw's own look-up needs .debug_aranges, which
// Clang does not write, so units that it leaves out are asked for their ranges.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "binary/dwarf/handle.h"

namespace hotline::binary {

class UnitIndex {
 public:
  explicit UnitIndex(const DwarfHandle& handle);

  // The offset of the unit's top entry in .debug_info.
  std::optional<uint64_t> unit_at(ElfAddress address) const;

 private:
  struct Range {
    ElfAddress start;
    ElfAddress end;
    uint64_t unit;
  };

  std::vector<Range> ranges_;  // In order, and without overlaps.
};

}  // namespace hotline::binary
