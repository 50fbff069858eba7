#include "binary/symbol_table.h"

#include <elf.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "binary/demangle.h"

namespace hotline::binary {
namespace {

bool names_a_place(unsigned type) {
  return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || type == STT_NOTYPE;
}

}  // namespace

SymbolTable::SymbolTable(std::span<const Source> sources) {
  for (const Source& source : sources) {
    source.file->is_64_bit() ? add<Elf64_Sym>(source) : add<Elf32_Sym>(source);
  }
  sort();
  reach_.reserve(entries_.size());
  ElfAddress reach{};
  for (const Entry& entry : entries_) {
    if (!entry.is_label) reach = std::max(reach, entry.end);
    reach_.push_back(reach);
  }
}

template <typename Row>
void SymbolTable::add(const Source& source) {
  const ElfFile& file = *source.file;
  const std::span<const Section> sections = file.sections();
  if (source.table->link >= sections.size()) return;
  const Bytes names = names_.emplace_back(file.contents(sections[source.table->link]));
  const Bytes rows = file.contents(*source.table);
  entries_.reserve(entries_.size() + rows.size() / sizeof(Row));
  for (size_t at = 0; at + sizeof(Row) <= rows.size(); at += sizeof(Row)) {
    const auto row = load<Row>(&rows[at]);
    const unsigned type = ELF64_ST_TYPE(row.st_info);
    if (!names_a_place(type) || row.st_name == 0 || row.st_shndx >= sections.size()) continue;
    const Section& section = sections[row.st_shndx];
    if ((section.flags & SHF_ALLOC) == 0) continue;
    // Of a kernel module's sections, only .text has a known place: the start.
    if (file.is_relocatable() && section.name != ".text") continue;
    // Arm and RISC-V mark runs of code and data with symbols such as "$x".
    if (type == STT_NOTYPE && string_at(names, row.st_name).starts_with('$')) continue;
    const bool may_be_thumb = file.architecture() == Architecture::Arm && type == STT_FUNC;
    const ElfAddress start{row.st_value & ~uint64_t{may_be_thumb}};
    const bool is_label = row.st_size == 0;
    if (is_label && !section.contains(start)) continue;
    entries_.push_back({.start = start,
                        .end = is_label ? section.address + section.size : start + row.st_size,
                        .name = row.st_name,
                        .source = static_cast<uint8_t>(names_.size() - 1),
                        .binding = static_cast<uint8_t>(ELF64_ST_BIND(row.st_info)),
                        .is_label = is_label,
                        .has_type = type != STT_NOTYPE});
  }
}

// Symbols spread evenly enough that dealing them into buckets leaves almost nothing to compare.
void SymbolTable::sort() {
  if (entries_.empty()) return;
  const auto [low, high] = std::ranges::minmax(entries_, {}, &Entry::start);
  const int shift = std::bit_width((high.start - low.start) / (entries_.size() + 1));
  const auto bucket_of = [shift, base = low.start](const Entry& entry) {
    return (entry.start - base) >> shift;
  };
  std::vector<uint32_t> cursors(bucket_of(high) + 1);
  for (const Entry& entry : entries_) ++cursors[bucket_of(entry)];
  std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), 0U);
  std::vector<Entry> dealt(entries_.size());
  for (const Entry& entry : entries_) dealt[cursors[bucket_of(entry)]++] = entry;
  auto first = dealt.begin();
  for (const uint32_t cursor : cursors) {
    const auto last = dealt.begin() + cursor;
    if (!std::ranges::is_sorted(first, last, {}, &Entry::start))
      std::ranges::stable_sort(first, last, {}, &Entry::start);
    first = last;
  }
  entries_ = std::move(dealt);
}

size_t SymbolTable::count_up_to(ElfAddress address) const {
  return std::ranges::upper_bound(entries_, address, {}, &Entry::start) - entries_.begin();
}

std::string_view SymbolTable::name_of(const Entry& entry) const {
  return string_at(names_[entry.source], entry.name);
}

// The order of preference that makes our names equal perf's, to which each table's last label for
// an address is as good as a symbol with a size.
bool SymbolTable::is_better_alias(const Entry& entry, const Entry& other) const {
  const auto standing = [this](const Entry& alias) {
    const Entry* const next = &alias + 1;
    const bool is_last =
        &alias == &entries_.back() || next->start != alias.start || next->source != alias.source;
    return std::tuple(!alias.is_label || is_last, alias.has_type, alias.binding != STB_WEAK,
                      alias.binding == STB_GLOBAL);
  };
  if (standing(entry) != standing(other)) return standing(entry) > standing(other);
  if (name_of(entry) == name_of(other)) return false;
  const auto looks = [this](const Entry& alias) {
    const std::string name = demangle(name_of(alias));
    const auto underscores = static_cast<ptrdiff_t>(name.find_first_not_of('_'));
    return std::pair(-underscores, name.size());
  };
  return looks(entry) > looks(other);
}

// Among the entries at `start` that cover `address`.
const SymbolTable::Entry* SymbolTable::best_alias(ElfAddress start, ElfAddress address) const {
  const Entry* best = nullptr;
  for (const Entry& entry : std::ranges::equal_range(entries_, start, {}, &Entry::start)) {
    if (address < entry.end && (best == nullptr || is_better_alias(entry, *best))) best = &entry;
  }
  return best;
}

std::optional<Symbol> SymbolTable::find(ElfAddress address) const {
  const size_t count = count_up_to(address);
  if (count == 0) return std::nullopt;
  size_t last = count - 1;
  const bool is_in_sized_symbol = address < reach_[last];
  if (is_in_sized_symbol) {
    while (entries_[last].is_label || entries_[last].end <= address) --last;
  } else if (entries_[last].start < reach_[last]) {
    return std::nullopt;  // A label inside a sized symbol ends with it.
  }
  const Entry* const best = best_alias(entries_[last].start, address);
  if (best == nullptr) return std::nullopt;
  ElfAddress end = best->end;
  if (best->is_label)
    end = is_in_sized_symbol ? entries_[last].end : std::min(end, next_start(address));
  return Symbol{name_of(*best), best->start, end - best->start, !is_in_sized_symbol};
}

ElfAddress SymbolTable::next_start(ElfAddress address) const {
  const size_t count = count_up_to(address);
  return count < entries_.size() ? entries_[count].start : ElfAddress{UINT64_MAX};
}

std::optional<ElfAddress> SymbolTable::address_of(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (name_of(entry) == name) return entry.start;
  }
  return std::nullopt;
}

}  // namespace hotline::binary
