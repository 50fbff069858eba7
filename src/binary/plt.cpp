#include "binary/plt.h"

#include <absl/container/flat_hash_map.h>
#include <elf.h>

#include <algorithm>
#include <array>
#include <optional>

namespace hotline::binary {
namespace {

struct Relocation {
  ElfAddress slot{};
  uint32_t symbol = 0;
  ElfAddress addend{};
};

// Any of the four layouts of relocation table.
class Relocations {
 public:
  Relocations(const ElfFile& file, const Section& section)
      : file_(file), section_(section), rows_(file.contents(section)) {}

  size_t row_size() const { return (section_.type == SHT_RELA ? 3 : 2) * word_size(); }
  size_t size() const { return rows_.size() / row_size(); }

  Relocation operator[](size_t index) const {
    const std::byte* const row = &rows_[index * row_size()];
    const uint64_t info = word(row + word_size());
    return {{word(row)},
            static_cast<uint32_t>(file_.is_64_bit() ? ELF64_R_SYM(info) : ELF32_R_SYM(info)),
            {section_.type == SHT_RELA ? word(row + 2 * word_size()) : 0}};
  }

  std::string_view target_of(const Relocation& relocation, const SymbolTable& symbols) const {
    if (relocation.symbol != 0) return symbol_name(relocation.symbol);
    // An indirect function: the addend, or else the slot, holds its resolver's address.
    const Bytes slot = file_.bytes_at(relocation.slot);
    const bool in_slot = section_.type == SHT_REL && slot.size() >= word_size();
    const ElfAddress resolver = in_slot ? ElfAddress{word(slot.data())} : relocation.addend;
    const std::optional<Symbol> found = symbols.find(resolver);
    return found && found->start == resolver ? found->name : std::string_view();
  }

  std::string_view symbol_name(uint32_t index) const {
    const std::span<const Section> sections = file_.sections();
    if (section_.link >= sections.size()) return {};
    const Section& table = sections[section_.link];
    const Bytes rows = file_.contents(table);
    const size_t stride = file_.is_64_bit() ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    if (table.link >= sections.size() || index >= rows.size() / stride) return {};
    return string_at(file_.contents(sections[table.link]), load<uint32_t>(&rows[index * stride]));
  }

 private:
  size_t word_size() const { return file_.is_64_bit() ? 8 : 4; }
  uint64_t word(const std::byte* at) const {
    return file_.is_64_bit() ? load<uint64_t>(at) : load<uint32_t>(at);
  }

  const ElfFile& file_;
  const Section& section_;
  Bytes rows_;
};

// Those that the dynamic linker applies.
template <typename Visit>
void for_each_relocation(const ElfFile& file, Visit visit) {
  for (const Section& section : file.sections()) {
    if ((section.type != SHT_RELA && section.type != SHT_REL) || (section.flags & SHF_ALLOC) == 0)
      continue;
    const Relocations table(file, section);
    for (size_t index = 0; index < table.size(); ++index) visit(table, table[index]);
  }
}

// Consumes `opcode` and a 32-bit operand, if the code begins with them.
std::optional<int32_t> take_operand(std::string_view& code, std::string_view opcode) {
  if (!code.starts_with(opcode) || code.size() < opcode.size() + 4) return std::nullopt;
  const auto operand = load<int32_t>(&as_bytes(code)[opcode.size()]);
  code.remove_prefix(opcode.size() + 4);
  return operand;
}

// The slot of a stub that only asks the dynamic linker to bind it.
std::optional<ElfAddress> lazy_slot(const ElfFile& file, uint32_t pushed) {
  const Section* const section = file.section(file.is_64_bit() ? ".rela.plt" : ".rel.plt");
  if (section == nullptr) return std::nullopt;
  const Relocations relocations(file, *section);
  const size_t index = file.is_64_bit() ? pushed : pushed / relocations.row_size();
  if (index >= relocations.size()) return std::nullopt;
  return relocations[index].slot;
}

// [endbr] [mov $index] [bnd] jmp *slot, or endbr; push $index.
std::optional<ElfAddress> decode_x86(const ElfFile& file, Bytes bytes, ElfAddress start) {
  std::string_view code = as_text(bytes);
  if (code.starts_with("\xf3\x0f\x1e\xfa") || code.starts_with("\xf3\x0f\x1e\xfb")) {
    code.remove_prefix(4);
    if (const auto pushed = take_operand(code, "h")) return lazy_slot(file, *pushed);
  }
  if (!take_operand(code, "\x41\xbb")) take_operand(code, "\xb9");
  if (code.starts_with('\xf2')) code.remove_prefix(1);
  if (const auto operand = take_operand(code, "\xff\x25")) {
    if (file.architecture() == Architecture::X86)
      return ElfAddress{static_cast<uint32_t>(*operand)};
    return start + (bytes.size() - code.size()) + *operand;
  }
  const auto from_ebx = take_operand(code, "\xff\xa3");
  if (!from_ebx) return std::nullopt;
  for (const char* const name : {".got.plt", ".got"}) {
    if (const Section* const table = file.section(name)) return table->address + *from_ebx;
  }
  return std::nullopt;
}

// [bti c] adrp x16, page; ldr x17, [x16, offset]
std::optional<ElfAddress> decode_aarch64(Bytes bytes, ElfAddress start) {
  constexpr uint32_t kBranchTarget = 0xd503245f;
  if (bytes.size() < 12) return std::nullopt;
  const size_t skipped = load<uint32_t>(bytes.data()) == kBranchTarget ? 4 : 0;
  const auto adrp = load<uint32_t>(&bytes[skipped]);
  const auto ldr = load<uint32_t>(&bytes[skipped + 4]);
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211) return std::nullopt;
  const uint64_t field = ((adrp >> 5 & 0x7ffff) << 2) | (adrp >> 29 & 3);
  const int64_t pages = static_cast<int64_t>(field << 43) >> 43;
  return ElfAddress{((start.value + skipped) & ~0xfffUL) + pages * 4096 + (ldr >> 10 & 0xfff) * 8};
}

struct Decoded {
  PltStub stub;
  ElfAddress slot{};
};

void decode_section(const ElfFile& file, const Section& section, std::vector<Decoded>& decoded) {
  const Architecture architecture = file.architecture();
  const bool is_arm = architecture == Architecture::Aarch64;
  if (!is_arm && architecture != Architecture::Amd64 && architecture != Architecture::X86) return;
  const Bytes code = file.contents(section);
  const size_t first = decoded.size();
  for (size_t at = 0; at < code.size();) {
    const ElfAddress start = section.address + at;
    const Bytes rest = code.subspan(at);
    const auto slot = is_arm ? decode_aarch64(rest, start) : decode_x86(file, rest, start);
    if (slot) {
      if (decoded.size() > first) decoded.back().stub.size = start - decoded.back().stub.start;
      decoded.push_back({{start, rest.size()}, *slot});
    }
    at += is_arm && !slot ? 4 : 8;
  }
}

}  // namespace

bool holds_plt_stubs(const Section& section) {
  return section.name.starts_with(".plt") || section.name == ".iplt";
}

std::vector<PltStub> read_plt_stubs(const ElfFile& file, const SymbolTable& symbols) {
  std::vector<Decoded> decoded;
  for (const Section& section : file.sections()) {
    if (holds_plt_stubs(section)) decode_section(file, section, decoded);
  }
  if (decoded.empty()) return {};
  absl::flat_hash_map<ElfAddress, std::string_view> targets;
  for (const Decoded& entry : decoded) targets[entry.slot];
  const auto bounds = std::ranges::minmax(decoded, {}, &Decoded::slot);
  for_each_relocation(file, [&](const Relocations& table, const Relocation& relocation) {
    if (relocation.slot < bounds.min.slot || relocation.slot > bounds.max.slot) return;
    if (const auto target = targets.find(relocation.slot); target != targets.end())
      target->second = table.target_of(relocation, symbols);
  });
  std::vector<PltStub> stubs;
  for (Decoded& entry : decoded) {
    entry.stub.target = targets[entry.slot];
    if (!entry.stub.target.empty()) stubs.push_back(entry.stub);
  }
  std::ranges::sort(stubs, {}, &PltStub::start);
  return stubs;
}

std::vector<GotSlot> read_got_slots(const ElfFile& file) {
  const std::array tables{file.section(".got"), file.section(".got.plt")};
  std::vector<GotSlot> slots;
  for_each_relocation(file, [&](const Relocations& table, const Relocation& relocation) {
    const auto holds_it = [&](const Section* it) { return it && it->contains(relocation.slot); };
    if (std::ranges::none_of(tables, holds_it)) return;
    slots.push_back({relocation.slot, table.symbol_name(relocation.symbol), relocation.addend});
  });
  std::ranges::sort(slots, {}, &GotSlot::slot);
  return slots;
}

}  // namespace hotline::binary
