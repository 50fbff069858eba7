#include "binary/dwarf/handle.h"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <array>

#include "base/parallel.h"

namespace hotline::binary {
namespace {

// The largest first.
constexpr std::array<std::string_view, 10> kSections = {
    ".debug_info",   ".debug_line",    ".debug_str",  ".debug_abbrev",      ".debug_rnglists",
    ".debug_ranges", ".debug_aranges", ".debug_addr", ".debug_str_offsets", ".debug_line_str"};

size_t add_section(Elf* elf, size_t name, uint32_t type, Bytes bytes) {
  Elf_Scn* const section = elf_newscn(elf);
  Elf_Data* const data = elf_newdata(section);
  if (data == nullptr) throw std::bad_alloc();
  data->d_buf = const_cast<std::byte*>(bytes.data());
  data->d_size = bytes.size();
  GElf_Shdr header{
      .sh_name = static_cast<uint32_t>(name), .sh_type = type, .sh_size = bytes.size()};
  gelf_update_shdr(section, &header);
  return elf_ndxscn(section);
}

}  // namespace

void DwarfHandle::prepare(const ElfFile& file) {
  parallel_for(kSections.size(), [&](size_t index) { file.contents(kSections[index]); });
}

DwarfHandle::DwarfHandle(const ElfFile& file, const ElfFile* shared_file) : file_(file) {
  // Nothing is read or written through the descriptor. It tells libdw the file's folder, where
  // .dwo files may lie.
  const Descriptor descriptor = open_regular_file(file.path());
  elf_version(EV_CURRENT);
  elf_ = elf_begin(descriptor.get(), ELF_C_WRITE, nullptr);
  GElf_Ehdr header{};
  if (gelf_newehdr(elf_, ELFCLASS64) == nullptr || gelf_getehdr(elf_, &header) == nullptr) return;

  section_names_ = '\0';
  for (const std::string_view name : kSections) {
    const Bytes bytes = file.contents(name);
    if (bytes.empty()) continue;
    add_section(elf_, section_names_.size(), SHT_PROGBITS, bytes);
    section_names_.append(name) += '\0';
  }
  header.e_shstrndx = add_section(elf_, 0, SHT_STRTAB, as_bytes(section_names_));
  header.e_ident[EI_CLASS] = file.is_64_bit() ? ELFCLASS64 : ELFCLASS32;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  gelf_update_ehdr(elf_, &header);
  dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  if (dwarf_ == nullptr || shared_file == nullptr) return;
  shared_ = std::make_unique<DwarfHandle>(*shared_file, nullptr);
  if (shared_->get() != nullptr) dwarf_setalt(dwarf_, shared_->get());
}

DwarfHandle::~DwarfHandle() {
  dwarf_end(dwarf_);
  elf_end(elf_);
}

}  // namespace hotline::binary
