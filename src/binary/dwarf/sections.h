// The DWARF sections that lines and inline chains are read from. An absent one is empty.
#pragma once

#include <array>
#include <deque>
#include <string_view>
#include <vector>

#include "binary/elf_file.h"

namespace hotline::binary {

struct DwarfSections {
  bool is_64_bit = true;
  Bytes info, line, str, abbrev, rnglists, ranges, aranges, addr, str_offsets, line_str;
};

struct DwarfSectionName {
  std::string_view name;
  Bytes DwarfSections::* bytes;
};

// The largest first.
inline constexpr std::array<DwarfSectionName, 10> kDwarfSectionNames = {{
    {".debug_info", &DwarfSections::info},
    {".debug_line", &DwarfSections::line},
    {".debug_str", &DwarfSections::str},
    {".debug_abbrev", &DwarfSections::abbrev},
    {".debug_rnglists", &DwarfSections::rnglists},
    {".debug_ranges", &DwarfSections::ranges},
    {".debug_aranges", &DwarfSections::aranges},
    {".debug_addr", &DwarfSections::addr},
    {".debug_str_offsets", &DwarfSections::str_offsets},
    {".debug_line_str", &DwarfSections::line_str},
}};

// Decompresses them in parallel. In a .dwo or .dwp file, their names have the `suffix` ".dwo".
DwarfSections read_dwarf_sections(const ElfFile& file, std::string_view suffix = {});

// Where relocate() puts a kernel module's .text: clear of its other sections, which stay at zero.
inline constexpr uint64_t kRelocatedText = uint64_t{1} << 30;

// The DWARF of a kernel module means nothing until this has pointed `sections` at mended `copies`.
// They are left empty if it has relocations that we do not know.
void relocate(const ElfFile& file, DwarfSections& sections,
              std::deque<std::vector<std::byte>>& copies);

}  // namespace hotline::binary
