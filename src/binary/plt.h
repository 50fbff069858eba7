// The stubs through which a binary calls other libraries. Each linker lays them out in its own way,
// so a stub is decoded: it jumps through a slot, and the slot's relocation names the target.
#pragma once

#include <string_view>
#include <vector>

#include "binary/elf_file.h"
#include "binary/symbol_table.h"

namespace hotline::binary {

struct PltStub {
  ElfAddress start{};
  uint64_t size = 0;
  std::string_view target;
};

bool holds_plt_stubs(const Section& section);

// In order of address; for x86, x86-64 and AArch64. `symbols` names the targets that a resolver
// function picks at run time.
std::vector<PltStub> read_plt_stubs(const ElfFile& file, const SymbolTable& symbols);

// A slot of the global offset table, through which Rust and -fno-plt code call without a stub.
struct GotSlot {
  ElfAddress slot{};
  std::string_view symbol;  // What the dynamic linker puts there; if empty,
  ElfAddress address{};     // this address in the same file.
};

// In order of slot.
std::vector<GotSlot> read_got_slots(const ElfFile& file);

}  // namespace hotline::binary
