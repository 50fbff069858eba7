// Finds the inline chains of many addresses of one compilation unit in one walk over its entries,
// which enters only the functions that hold an address. For one thread at a time.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "binary/dwarf/handle.h"
#include "binary/dwarf/split_files.h"
#include "binary/source_line.h"

namespace hotline::binary {

class UnitReader {
 public:
  UnitReader(const DwarfSections& sections, const DwarfSections* shared, SplitFiles& split_files)
      : handle_(sections, shared), split_files_(split_files) {}

  const DwarfHandle& handle() const { return handle_; }

  // One chain for each of the sorted `addresses`. Their text lives as long as this reader.
  std::vector<InlineChain> read(uint64_t unit, std::span<const ElfAddress> addresses);

 private:
  class Walk;

  DwarfHandle handle_;
  SplitFiles& split_files_;
  std::set<std::string> paths_;
};

}  // namespace hotline::binary
