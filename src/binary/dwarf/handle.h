// One thread's way into a file's DWARF: libdw's handles cannot be shared. The sections can. libdw
// is shown an ELF object that points at ElfFile's bytes, so each section is decompressed once for
// all handles, also from zstd, and those that we never read are not decompressed at all.
#pragma once

#include <memory>

#include "binary/elf_file.h"

struct Dwarf;
struct Elf;

namespace hotline::binary {

class DwarfHandle {
 public:
  DwarfHandle(const ElfFile& file, const ElfFile* shared_file);
  DwarfHandle(const DwarfHandle&) = delete;
  DwarfHandle& operator=(const DwarfHandle&) = delete;
  ~DwarfHandle();

  // Null if the file has no readable DWARF.
  Dwarf* get() const { return dwarf_; }
  const ElfFile& file() const { return file_; }

  // Decompresses, in parallel, the sections that a handle will need.
  static void prepare(const ElfFile& file);

 private:
  const ElfFile& file_;
  std::unique_ptr<DwarfHandle> shared_;
  std::string section_names_;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
};

}  // namespace hotline::binary
