#include "binary/dwarf/line_table.h"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "binary/leb128.h"

namespace hotline::binary {
namespace {

// An assembler writes zeros for a file that was given none.
const SourceChecksum* read_checksum(ByteReader& header) {
  const auto* const checksum =
      reinterpret_cast<const SourceChecksum*>(header.take(sizeof(SourceChecksum)).data());
  return *checksum != SourceChecksum() ? checksum : nullptr;
}

}  // namespace

LineTable::LineTable(const DwarfSections& sections, uint64_t offset, std::string_view folder)
    : unit_folder_(folder) {
  try {
    ByteReader section(sections.line, "line table");
    section.skip(offset);
    read_header(sections, section);
  } catch (const Error&) {
    files_.clear();
  }
}

void LineTable::read_header(const DwarfSections& sections, ByteReader section) {
  uint64_t size = section.u32();
  is_wide_ = size == UINT32_MAX;
  if (is_wide_) size = section.u64();
  ByteReader table(section.take(size), "line table");
  const uint16_t version = table.u16();
  if (version >= 5) table.skip(2);  // The sizes of addresses and segments.
  ByteReader header(table.take(read_offset(table)), "line table");
  instruction_size_ = header.u8();
  header.skip(version >= 4 ? 2 : 1);  // Operations in an instruction; the default of is_stmt.
  line_base_ = header.read<int8_t>();
  line_range_ = header.u8();
  operand_counts_ = header.take(header.u8() - 1);
  if (version > 5 || line_range_ == 0) return;
  if (version == 5) {
    folders_ = read_paths(sections, header);
    files_ = read_paths(sections, header);
  } else {
    read_old_paths(header);
  }
  program_ = table.rest();
}

// Both lists count from 1.
void LineTable::read_old_paths(ByteReader& header) {
  folders_ = {{unit_folder_}};
  for (std::string_view name; !(name = header.c_string()).empty();) folders_.push_back({name});
  files_.resize(1);
  for (std::string_view name; !(name = header.c_string()).empty();) {
    files_.push_back({name, read_uleb128(header)});
    read_uleb128(header);  // Its date.
    read_uleb128(header);  // Its size.
  }
}

std::vector<LineTable::Path> LineTable::read_paths(const DwarfSections& sections,
                                                   ByteReader& header) const {
  std::vector<std::pair<uint64_t, uint64_t>> fields(header.u8());
  for (auto& [content, form] : fields) {
    content = read_uleb128(header);
    form = read_uleb128(header);
  }
  const auto read_field = [&](uint64_t form) -> Path {
    switch (form) {
      case DW_FORM_string:
        return {header.c_string()};
      case DW_FORM_line_strp:
        return {string_at(sections.line_str, read_offset(header))};
      case DW_FORM_strp:
        return {string_at(sections.str, read_offset(header))};
      case DW_FORM_udata:
        return {{}, read_uleb128(header)};
      case DW_FORM_data1:
        return {{}, header.u8()};
      case DW_FORM_data2:
        return {{}, header.u16()};
      case DW_FORM_data16:
        return {.checksum = read_checksum(header)};
      default:
        fail("a line table has the unknown form {}", form);
    }
  };
  std::vector<Path> paths(std::min<uint64_t>(read_uleb128(header), header.remaining()));
  for (Path& path : paths) {
    for (const auto& [content, form] : fields) {
      const Path field = read_field(form);
      if (content == DW_LNCT_path) path.name = field.name;
      if (content == DW_LNCT_directory_index) path.folder = field.folder;
      if (content == DW_LNCT_MD5) path.checksum = field.checksum;
    }
  }
  return paths;
}

std::string LineTable::path_of(uint64_t file) const {
  if (file >= files_.size() || files_[file].name.empty()) return {};
  const auto& [name, folder, checksum] = files_[file];
  // Folder 0 is the unit's, and the others may be relative to it. An absolute part starts anew.
  std::filesystem::path path = folders_.empty() ? unit_folder_ : folders_[0].name;
  if (folder != 0 && folder < folders_.size()) path /= folders_[folder].name;
  return path / name;
}

// The state machine of the standard, but for the registers that we do not show.
class LineTable::Run {
 public:
  Run(const LineTable& table, std::span<const ElfAddress> addresses, std::span<Place> places)
      : table_(table),
        program_(table.program_, "line table"),
        addresses_(addresses),
        places_(places) {}

  void to_end() {
    const size_t first_special = table_.operand_counts_.size() + 1;
    while (!program_.empty()) {
      const uint8_t opcode = program_.u8();
      if (opcode < first_special) {
        do_standard(opcode, first_special);
        continue;
      }
      advance((opcode - first_special) / table_.line_range_);
      now_.place.line += table_.line_base_ + (opcode - first_special) % table_.line_range_;
      add_row();
    }
  }

 private:
  struct Row {
    ElfAddress address{};
    Place place{.file = 1, .line = 1};
  };

  void advance(uint64_t instructions) {
    now_.address.value += instructions * table_.instruction_size_;
  }

  void do_standard(uint8_t opcode, size_t first_special) {
    switch (opcode) {
      case 0:
        return do_extended(ByteReader(program_.take(read_uleb128(program_)), "line table"));
      case DW_LNS_copy:
        return add_row();
      case DW_LNS_advance_pc:
        return advance(read_uleb128(program_));
      case DW_LNS_const_add_pc:
        return advance((255 - first_special) / table_.line_range_);
      case DW_LNS_fixed_advance_pc:
        now_.address.value += program_.u16();
        break;
      case DW_LNS_advance_line:
        now_.place.line += read_sleb128(program_);
        break;
      case DW_LNS_set_file:
        now_.place.file = read_uleb128(program_);
        break;
      default:
        for (int left = std::to_integer<int>(table_.operand_counts_[opcode - 1]); left > 0; --left)
          read_uleb128(program_);
    }
  }

  void do_extended(ByteReader operation) {
    const uint8_t opcode = operation.u8();
    if (opcode == DW_LNE_end_sequence) {
      add_row();
      now_ = {};
      last_.reset();
    } else if (opcode == DW_LNE_set_address) {
      now_.address = {operation.remaining() >= 8 ? operation.u64() : operation.u32()};
      if (!last_) is_dropped_ = is_dropped_code(now_.address.value);
    }
  }

  // The last row holds up to this one's address.
  void add_row() {
    if (!last_ || now_.address < last_->address) {
      next_ = std::ranges::lower_bound(addresses_, now_.address) - addresses_.begin();
    } else if (!is_dropped_) {
      for (; next_ < addresses_.size() && addresses_[next_] < now_.address; ++next_) {
        if (places_[next_].file == Place().file) places_[next_] = last_->place;
      }
    }
    last_ = now_;
  }

  const LineTable& table_;
  ByteReader program_;
  std::span<const ElfAddress> addresses_;
  std::span<Place> places_;
  size_t next_ = 0;  // The first address from the last row's on.
  Row now_;
  std::optional<Row> last_;  // Empty before a sequence's first row.
  bool is_dropped_ = false;
};

std::vector<LineTable::Place> LineTable::places_at(std::span<const ElfAddress> addresses) const {
  std::vector<Place> places(addresses.size());
  try {
    Run(*this, addresses, places).to_end();
  } catch (const Error&) {
    places.assign(places.size(), {});
  }
  return places;
}

}  // namespace hotline::binary
