#include "binary/elf_file.h"

#include <elf.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "binary/compression.h"

namespace hotline::binary {
namespace {

constexpr std::string_view kOldCompressedPrefix = ".zdebug_";

Architecture architecture_of(uint16_t machine) {
  switch (machine) {
    case EM_386:
      return Architecture::X86;
    case EM_X86_64:
      return Architecture::Amd64;
    case EM_ARM:
      return Architecture::Arm;
    case EM_AARCH64:
      return Architecture::Aarch64;
    default:
      return Architecture::Other;
  }
}

}  // namespace

struct ElfFile::Inflated {
  std::once_flag once;
  Pages pages;
  Bytes bytes;
};

ElfFile::ElfFile(std::string path) : path_(std::move(path)) {}
ElfFile::~ElfFile() = default;

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  const Descriptor file = open_regular_file(path);
  if (!file) fail_errno("cannot open", path);
  return of_descriptor(file.get(), path);
}

std::unique_ptr<ElfFile> ElfFile::open_or_null(const std::string& path) try {
  const Descriptor file = open_regular_file(path);
  return file ? of_descriptor(file.get(), path) : nullptr;
} catch (const Error&) {
  return nullptr;
}

std::unique_ptr<ElfFile> ElfFile::of_descriptor(int fd, std::string path) {
  std::unique_ptr<ElfFile> file(new ElfFile(std::move(path)));
  file->stamp_ = stamp_of(fd);
  file->mapped_ = FileBytes::of_descriptor(fd, file->path_);
  file->read_headers(file->mapped_.bytes());
  return file;
}

std::unique_ptr<ElfFile> ElfFile::of_memory(std::vector<std::byte> image, std::string name) {
  std::unique_ptr<ElfFile> file(new ElfFile(std::move(name)));
  file->image_ = std::move(image);
  file->read_headers(file->image_);
  return file;
}

void ElfFile::read_headers(Bytes bytes) {
  bytes_ = bytes;
  if (bytes.size() < sizeof(Elf64_Ehdr) || !as_text(bytes).starts_with(ELFMAG))
    fail("{} is not an ELF file", path_);
  if (as_text(bytes)[EI_DATA] != ELFDATA2LSB) fail("{} is for a big-endian machine", path_);
  is_64_bit_ = as_text(bytes)[EI_CLASS] == ELFCLASS64;
  if (is_64_bit_) {
    read_tables<Elf64_Ehdr, Elf64_Phdr, Elf64_Shdr>();
  } else {
    read_tables<Elf32_Ehdr, Elf32_Phdr, Elf32_Shdr>();
  }
  // Sections that all claim the same bytes would each cost as much as the whole file.
  uint64_t claimed = 0;
  for (Section& section : sections_) {
    if (section.type == SHT_NOBITS) continue;
    claimed += slice(section.offset, section.size).size();
    if (claimed > 2 * bytes_.size()) section.size = 0;
  }
  inflated_ = std::make_unique<Inflated[]>(sections_.size());
  has_code_ = std::ranges::none_of(sections_, [](const Section& section) {
    return section.name == ".text" && section.type == SHT_NOBITS;
  });
  if (!has_code_) restore_segment_offsets();
  find_build_id();
}

template <typename Header, typename ProgramHeader, typename SectionHeader>
void ElfFile::read_tables() {
  const auto header = load<Header>(bytes_.data());
  architecture_ = architecture_of(header.e_machine);
  is_relocatable_ = header.e_type == ET_REL;
  entry_point_ = {header.e_entry};

  ByteReader programs(slice({header.e_phoff}, header.e_phnum * sizeof(ProgramHeader)), "ELF file");
  while (!programs.empty()) {
    const auto row = programs.read<ProgramHeader>();
    segments_.push_back({.type = row.p_type,
                         .flags = row.p_flags,
                         .offset = {row.p_offset},
                         .address = {row.p_vaddr},
                         .file_size = row.p_filesz,
                         .memory_size = row.p_memsz,
                         .alignment = row.p_align});
  }

  if (header.e_shoff == 0 || slice({header.e_shoff}, sizeof(SectionHeader)).empty()) return;
  // Numbers too large for the file's header stand in the first section's.
  const auto first = load<SectionHeader>(&bytes_[header.e_shoff]);
  const uint32_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
  const uint32_t names_index = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;
  ByteReader table(slice({header.e_shoff}, count * sizeof(SectionHeader)), "ELF file");
  if (table.empty() || names_index >= count) return;
  const auto names_row = load<SectionHeader>(&table.rest()[names_index * sizeof(SectionHeader)]);
  const Bytes names = slice({names_row.sh_offset}, names_row.sh_size);
  while (!table.empty()) {
    const auto row = table.read<SectionHeader>();
    sections_.push_back({.name = string_at(names, row.sh_name),
                         .type = row.sh_type,
                         .flags = row.sh_flags,
                         .address = {row.sh_addr},
                         .offset = {row.sh_offset},
                         .size = row.sh_size,
                         .link = row.sh_link,
                         .entry_size = row.sh_entsize});
  }
}

// objcopy empties the segments of a debug file and moves them. In the binary, each lay at the first
// offset after the one before that agrees with its address modulo its alignment.
void ElfFile::restore_segment_offsets() {
  const auto emptied = [](const Segment& segment) {
    return (segment.flags & PF_X) != 0 && segment.file_size < segment.memory_size;
  };
  if (std::ranges::none_of(segments_, emptied)) return;
  FileOffset end{};
  for (Segment& segment : segments_) {
    if (segment.type != PT_LOAD) continue;
    segment.offset = end + (segment.address.value - end.value) % std::max(segment.alignment, 1UL);
    segment.file_size = segment.memory_size;
    end = segment.offset + segment.file_size;
  }
}

void ElfFile::find_build_id() {
  for (const Section& section : sections_) {
    if (section.type == SHT_NOTE && build_id_.empty())
      build_id_ = build_id_in_notes(slice(section.offset, section.size));
  }
  for (const Segment& segment : segments_) {
    if (segment.type == PT_NOTE && build_id_.empty())
      build_id_ = build_id_in_notes(slice(segment.offset, segment.file_size));
  }
}

Bytes ElfFile::slice(FileOffset offset, uint64_t size) const {
  if (offset.value > bytes_.size() || size > bytes_.size() - offset.value) return {};
  return bytes_.subspan(offset.value, size);
}

const Section* ElfFile::section(std::string_view name) const {
  for (const Section& section : sections_) {
    const bool is_old_form = section.name.starts_with(kOldCompressedPrefix) &&
                             name.starts_with('.') && section.name.substr(2) == name.substr(1);
    if ((section.name == name || is_old_form) && section.type != SHT_NOBITS) return &section;
  }
  return nullptr;
}

Bytes ElfFile::contents(const Section& section) const {
  if (section.type == SHT_NOBITS) return {};
  const Bytes stored = slice(section.offset, section.size);
  const bool is_old_form = section.name.starts_with(kOldCompressedPrefix);
  if ((section.flags & SHF_COMPRESSED) == 0 && !is_old_form) return stored;
  Inflated& inflated = inflated_[&section - sections_.data()];
  std::call_once(inflated.once, [&] {
    const PackedForm form = is_64_bit_ ? PackedForm::Elf64 : PackedForm::Elf32;
    inflated.bytes = inflate_section(stored, is_old_form ? PackedForm::Old : form, inflated.pages);
  });
  return inflated.bytes;
}

Bytes ElfFile::contents(std::string_view section_name) const {
  const Section* const found = section(section_name);
  return found != nullptr ? contents(*found) : Bytes();
}

std::optional<ElfAddress> ElfFile::address_of(FileOffset offset) const {
  for (const Segment& segment : segments_) {
    if (segment.type == PT_LOAD && offset - segment.offset < segment.file_size)
      return segment.address + (offset - segment.offset);
  }
  return std::nullopt;
}

std::optional<FileOffset> ElfFile::offset_of(ElfAddress address) const {
  for (const Segment& segment : segments_) {
    if (segment.type == PT_LOAD && address - segment.address < segment.file_size)
      return segment.offset + (address - segment.address);
  }
  return std::nullopt;
}

Bytes ElfFile::bytes_at(ElfAddress address, uint64_t size) const {
  if (!has_code_) return {};
  for (const Segment& segment : segments_) {
    const uint64_t skipped = address - segment.address;
    if (segment.type == PT_LOAD && skipped < segment.file_size)
      return slice(segment.offset + skipped, std::min(size, segment.file_size - skipped));
  }
  return {};
}

BuildId build_id_in_notes(Bytes notes) {
  const auto padded = [](uint64_t size) { return (size + 3) / 4 * 4; };
  ByteReader reader(notes, "ELF note");
  while (reader.remaining() >= sizeof(Elf64_Nhdr)) {
    const auto note = reader.read<Elf64_Nhdr>();
    if (padded(note.n_namesz) + note.n_descsz > reader.remaining()) break;
    const std::string_view owner = reader.padded_string(padded(note.n_namesz));
    if (owner == ELF_NOTE_GNU && note.n_type == NT_GNU_BUILD_ID)
      return BuildId(reader.take(note.n_descsz));
    reader.skip(std::min(padded(note.n_descsz), reader.remaining()));
  }
  return {};
}

std::string_view string_at(Bytes table, uint64_t offset) {
  if (offset >= table.size()) return {};
  const std::string_view rest = as_text(table).substr(offset);
  return rest.substr(0, rest.find('\0'));
}

}  // namespace hotline::binary
