// One thread's way into DWARF: libdw's handles cannot be shared. The sections can. libdw is shown
// an ELF object that points at their bytes, so each is decompressed once for all handles, also from
// zstd. It knows of no file, and so opens none by itself.
#pragma once

#include <memory>
#include <string>

#include "binary/dwarf/sections.h"

struct Dwarf;
struct Elf;

namespace hotline::binary {

class DwarfHandle {
 public:
  // `shared` are the sections of the file that dwz made, or null.
  DwarfHandle(const DwarfSections& sections, const DwarfSections* shared);
  DwarfHandle(const DwarfHandle&) = delete;
  DwarfHandle& operator=(const DwarfHandle&) = delete;
  ~DwarfHandle();

  // Null if there is no readable DWARF.
  Dwarf* get() const { return dwarf_; }
  const DwarfSections& sections() const { return sections_; }

 private:
  DwarfSections sections_;
  std::unique_ptr<DwarfHandle> shared_;
  std::string section_names_;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
};

}  // namespace hotline::binary
