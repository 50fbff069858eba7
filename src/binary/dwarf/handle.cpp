#include "binary/dwarf/handle.h"

#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>

#include <new>

namespace hotline::binary {
namespace {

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

DwarfHandle::DwarfHandle(const DwarfSections& sections, const DwarfSections* shared)
    : sections_(sections) {
  // libelf insists on a descriptor, though nothing is read or written through it.
  const Descriptor any(::open("/", O_PATH | O_CLOEXEC));
  elf_version(EV_CURRENT);
  elf_ = elf_begin(any.get(), ELF_C_WRITE, nullptr);
  GElf_Ehdr header{};
  if (gelf_newehdr(elf_, ELFCLASS64) == nullptr || gelf_getehdr(elf_, &header) == nullptr) return;

  section_names_ = '\0';
  for (const auto& [name, member] : kDwarfSectionNames) {
    const Bytes bytes = sections.*member;
    if (bytes.empty()) continue;
    add_section(elf_, section_names_.size(), SHT_PROGBITS, bytes);
    section_names_.append(name) += '\0';
  }
  header.e_shstrndx = add_section(elf_, 0, SHT_STRTAB, as_bytes(section_names_));
  header.e_ident[EI_CLASS] = sections.is_64_bit ? ELFCLASS64 : ELFCLASS32;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  gelf_update_ehdr(elf_, &header);
  dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  if (dwarf_ == nullptr || shared == nullptr) return;
  shared_ = std::make_unique<DwarfHandle>(*shared, nullptr);
  if (shared_->get() != nullptr) dwarf_setalt(dwarf_, shared_->get());
}

DwarfHandle::~DwarfHandle() {
  dwarf_end(dwarf_);
  elf_end(elf_);
}

}  // namespace hotline::binary
