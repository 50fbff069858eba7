#include "binary/dwarf/split_files.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <ranges>

#include "base/error.h"

namespace hotline::binary {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".dwo";

// The columns of a package's index that we read. Version 2 is GNU's, for DWARF 4.
Bytes DwarfSections::* section_of_column(uint32_t column, uint32_t version) {
  switch (column) {
    case 1:
      return &DwarfSections::info;
    case 3:
      return &DwarfSections::abbrev;
    case 6:
      return &DwarfSections::str_offsets;
    case 8:
      return version == 5 ? &DwarfSections::rnglists : nullptr;
    default:
      return nullptr;
  }
}

// A hash table with open addressing (DWARF 5, section 7.3.5.3). Rows count from 1; 0 is none.
uint32_t find_row(Bytes ids, Bytes rows, uint64_t id) {
  const size_t slots = rows.size() / sizeof(uint32_t);
  for (uint64_t probe = 0; probe < slots; ++probe) {
    const size_t slot = (id + probe * (id >> 32 | 1)) & (slots - 1);
    const auto row = load<uint32_t>(&rows[slot * sizeof(uint32_t)]);
    if (row == 0 || load<uint64_t>(&ids[slot * sizeof id]) == id) return row;
  }
  return 0;
}

// One unit's part of each of a package's sections.
std::optional<DwarfSections> sections_in_package(const ElfFile& package, uint64_t id) try {
  ByteReader index(package.contents(".debug_cu_index"), "package index");
  const uint32_t version = index.u32();
  const uint64_t row_size = uint64_t{index.u32()} * sizeof(uint32_t);
  const uint32_t units = index.u32();
  const uint32_t slots = index.u32();
  const Bytes ids = index.take_array(slots, sizeof id);
  const uint32_t row = find_row(ids, index.take_array(slots, sizeof(uint32_t)), id);
  if (row == 0 || row > units) return std::nullopt;
  const auto take_row = [&] {
    return ByteReader(index.take_array(units, row_size).subspan((row - 1) * row_size), "package");
  };
  ByteReader columns(index.take(row_size), "package index");
  ByteReader offsets = take_row();
  ByteReader sizes = take_row();

  DwarfSections sections = read_dwarf_sections(package, kSuffix);
  while (!columns.empty()) {
    const auto section = section_of_column(columns.u32(), version);
    const uint32_t offset = offsets.u32();
    const uint32_t size = sizes.u32();
    if (section == nullptr) continue;
    ByteReader whole(sections.*section, "package");
    whole.skip(offset);
    sections.*section = whole.take(size);
  }
  return sections;
} catch (const Error&) {
  return std::nullopt;
}

// With -fdebug-types-section, GCC gives each type a section of the same name, before the unit's.
bool offer_loose(const ElfFile& file, FunctionRef<bool(const DwarfSections&)> take) {
  DwarfSections sections = read_dwarf_sections(file, kSuffix);
  return std::ranges::any_of(file.sections() | std::views::reverse, [&](const Section& section) {
    if (!section.name.ends_with("debug_info.dwo")) return false;
    sections.info = file.contents(section);
    return take(sections);
  });
}

}  // namespace

SplitFiles::SplitFiles(const std::vector<std::string>& neighbours) {
  for (const std::string& neighbour : neighbours) {
    std::error_code unreadable;
    std::string path = fs::weakly_canonical(neighbour, unreadable);
    if (!unreadable && std::ranges::count(neighbours_, path) == 0)
      neighbours_.push_back(std::move(path));
  }
}

bool SplitFiles::offer(const SplitName& name, FunctionRef<bool(const DwarfSections&)> take) {
  for (const std::string& neighbour : neighbours_) {
    const ElfFile* const package = open(neighbour + ".dwp");
    const auto sections =
        package != nullptr ? sections_in_package(*package, name.id) : std::nullopt;
    if (sections && take(*sections)) return true;
    const fs::path beside = fs::path(neighbour).parent_path();
    for (const fs::path& path : {beside / name.file, beside / name.folder / name.file}) {
      if (const ElfFile* const file = open(path); file != nullptr && offer_loose(*file, take))
        return true;
    }
  }
  return false;
}

const ElfFile* SplitFiles::open(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = files_.try_emplace(path);
  if (is_new) known->second = ElfFile::open_or_null(path);
  return known->second.get();
}

}  // namespace hotline::binary
