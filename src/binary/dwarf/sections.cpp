#include "binary/dwarf/sections.h"

#include <elf.h>

#include <optional>

#include "base/error.h"
#include "base/parallel.h"

namespace hotline::binary {
namespace {

// How many bytes a relocation fills with a symbol's value. 0 for one that we have no use for, which
// is the place of a thread's variable.
size_t width_of(Architecture architecture, uint32_t type) {
  switch (architecture) {
    case Architecture::Amd64:
      return type == R_X86_64_64 ? 8 : type == R_X86_64_32 ? 4 : 0;
    case Architecture::Aarch64:
      return type == R_AARCH64_ABS64 ? 8 : type == R_AARCH64_ABS32 ? 4 : 0;
    case Architecture::X86:
      return type == R_386_32 ? 4 : 0;
    case Architecture::Arm:
      return type == R_ARM_ABS32 ? 4 : 0;
    case Architecture::Other:
      break;
  }
  fail("relocations of an unknown processor");
}

// The 64-bit architectures keep the addend in the relocation, and the others in the place itself.
template <typename Relocation, typename Symbol>
void apply(const ElfFile& file, const Section& table, std::span<std::byte> bytes) {
  constexpr bool kIsWide = std::is_same_v<Relocation, Elf64_Rela>;
  const std::span<const Section> sections = file.sections();
  const Bytes symbols =
      table.link < sections.size() ? file.contents(sections[table.link]) : Bytes();
  for (ByteReader rows(file.contents(table), "relocations"); !rows.empty();) {
    const auto row = rows.read<Relocation>();
    const uint64_t info = row.r_info;
    const size_t width =
        width_of(file.architecture(), kIsWide ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info));
    ByteReader symbol_table(symbols, "symbol table");
    symbol_table.take_array(kIsWide ? ELF64_R_SYM(info) : ELF32_R_SYM(info), sizeof(Symbol));
    const auto symbol = symbol_table.read<Symbol>();
    ByteReader place(bytes, "relocated section");
    place.skip(row.r_offset);
    const Bytes old = place.take(width);
    if (old.empty()) continue;
    uint64_t value = symbol.st_value;
    if constexpr (kIsWide) {
      value += row.r_addend;
    } else {
      value += load<uint32_t>(old.data());
    }
    if (symbol.st_shndx < sections.size() && sections[symbol.st_shndx].name == ".text")
      value += kRelocatedText;
    std::memcpy(&bytes[row.r_offset], &value, width);
  }
}

}  // namespace

DwarfSections read_dwarf_sections(const ElfFile& file, std::string_view suffix) {
  DwarfSections sections{.is_64_bit = file.is_64_bit()};
  parallel_for(kDwarfSectionNames.size(), [&](size_t index) {
    const auto& [name, bytes] = kDwarfSectionNames[index];
    sections.*bytes = file.contents(std::string(name).append(suffix));
  });
  return sections;
}

void relocate(const ElfFile& file, DwarfSections& sections,
              std::deque<std::vector<std::byte>>& copies) try {
  const bool is_wide = file.is_64_bit();
  for (const auto& [name, bytes] : kDwarfSectionNames) {
    const Section* const table = file.section(std::string(is_wide ? ".rela" : ".rel").append(name));
    if (table == nullptr) continue;
    std::vector<std::byte>& copy =
        copies.emplace_back((sections.*bytes).begin(), (sections.*bytes).end());
    is_wide ? apply<Elf64_Rela, Elf64_Sym>(file, *table, copy)
            : apply<Elf32_Rel, Elf32_Sym>(file, *table, copy);
    sections.*bytes = copy;
  }
} catch (const Error&) {
  sections = {};
}

}  // namespace hotline::binary
