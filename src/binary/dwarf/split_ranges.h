// The range lists of a split unit. They lean on its skeleton, which libdw links to the unit only if
// it may open the .dwo file by itself.
#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/function_ref.h"

namespace hotline::binary {

struct SplitRanges {
  using Visit = FunctionRef<void(uint64_t start, uint64_t end)>;

  uint16_t version = 5;
  uint8_t address_size = 8;
  uint8_t offset_size = 4;
  uint64_t base = 0;  // The skeleton's lowest address.
  Bytes addresses;    // The unit's part of .debug_addr.
  Bytes lists;        // Its part of .debug_rnglists.dwo, or before DWARF 5 of .debug_ranges.

  // A damaged list ends early.
  void visit_at(uint64_t offset, Visit visit) const;
  void visit_numbered(uint64_t index, Visit visit) const;
};

}  // namespace hotline::binary
