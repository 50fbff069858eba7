// Symbols by address, merged from any number of ELF symbol tables. Building it reads no names, and
// the choice among aliases waits until an address is asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "binary/elf_file.h"

namespace hotline::binary {

struct Symbol {
  std::string_view name;
  ElfAddress start{};
  uint64_t size = 0;
  // It has no size of its own, and is taken to reach the next symbol or its section's end.
  bool is_label = false;
};

class SymbolTable {
 public:
  // A .symtab or .dynsym. Its file must outlive the table.
  struct Source {
    const ElfFile* file;
    const Section* table;
  };

  explicit SymbolTable(std::span<const Source> sources);

  bool empty() const { return entries_.empty(); }
  // The innermost symbol that covers `address`.
  std::optional<Symbol> find(ElfAddress address) const;
  // The lowest start above `address`.
  ElfAddress next_start(ElfAddress address) const;
  // Takes time in proportion to the table.
  std::optional<ElfAddress> address_of(std::string_view name) const;

 private:
  struct Entry {
    ElfAddress start;
    ElfAddress end;  // A label's is that of its section.
    uint32_t name;
    uint8_t source;
    uint8_t binding;
    bool is_label;
    bool has_type;
  };

  template <typename Row>
  void add(const Source& source);
  void sort();
  size_t count_up_to(ElfAddress address) const;
  std::string_view name_of(const Entry& entry) const;
  bool is_better_alias(const Entry& entry, const Entry& other) const;
  const Entry* best_alias(ElfAddress start, ElfAddress address) const;

  std::vector<Bytes> names_;       // The string table of each source.
  std::vector<Entry> entries_;     // By start, then in the order read.
  std::vector<ElfAddress> reach_;  // The highest end of a sized symbol up to each entry.
};

}  // namespace hotline::binary
