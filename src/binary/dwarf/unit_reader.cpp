#include "binary/dwarf/unit_reader.h"

#include <absl/container/flat_hash_map.h>
#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>

#include "binary/dwarf/line_table.h"

namespace hotline::binary {
namespace {

constexpr size_t kDeepestEntry = 1000;

const char* text_of(Dwarf_Die& entry, std::initializer_list<unsigned> attributes) {
  for (const unsigned name : attributes) {
    Dwarf_Attribute attribute;
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)))
      return text;
  }
  return nullptr;
}

std::optional<Dwarf_Word> number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number) != 0) return std::nullopt;
  return number;
}

// libdw opens a .dwo file whatever it is, and would wait on a FIFO for ever.
bool is_safe_to_split(Dwarf_Die& skeleton, const char* folder, const ElfFile& file) {
  namespace fs = std::filesystem;
  const char* const name = text_of(skeleton, {DW_AT_dwo_name, DW_AT_GNU_dwo_name});
  if (name == nullptr) return true;
  std::error_code ignored;
  const fs::path beside = fs::canonical(file.path(), ignored).parent_path();
  return !fs::is_other(beside / name, ignored) &&
         !fs::is_other(beside / (folder != nullptr ? folder : "") / name, ignored);
}

}  // namespace

// Builds each chain from the outside in. Until finish(), a level holds the place from which its
// function was called.
class UnitReader::Walk {
 public:
  Walk(UnitReader& reader, Dwarf_Die top, std::span<const ElfAddress> addresses)
      : reader_(reader),
        top_(top),
        addresses_(addresses),
        chains_(addresses.size()),
        folder_(text_of(top, {DW_AT_comp_dir})),
        lines_(reader.handle_.file(), number_of(top, DW_AT_stmt_list).value_or(UINT64_MAX),
               folder_ != nullptr ? folder_ : ""),
        unplaced_(addresses.size()) {}

  std::vector<InlineChain> run() && {
    Dwarf_Die entries = top_;
    uint8_t type = 0;
    Dwarf_Die split{};
    if (is_safe_to_split(top_, folder_, reader_.handle_.file()))
      dwarf_cu_info(top_.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
    if (type == DW_UT_skeleton && split.addr != nullptr) entries = split;

    // Most functions stand outside types and other functions, and those are most of a unit.
    find_functions(entries, 0, false);
    if (unplaced_ > 0) find_functions(entries, 0, true);
    const std::vector<LineTable::Place> places = lines_.places_at(addresses_);
    for (size_t index = 0; index < chains_.size(); ++index) finish(chains_[index], places[index]);
    return std::move(chains_);
  }

 private:
  void find_functions(Dwarf_Die& parent, size_t depth, bool everywhere) {
    Dwarf_Die entry;
    if (depth > kDeepestEntry || dwarf_child(&parent, &entry) != 0) return;
    do {
      switch (dwarf_tag(&entry)) {
        case DW_TAG_subprogram:
          if (const size_t placed = add_level(entry, 0); placed > 0) {
            unplaced_ -= placed;
            find_inlined(entry, depth + 1, 1);
          }
          [[fallthrough]];
        case DW_TAG_lexical_block:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_enumeration_type:
          if (everywhere) find_functions(entry, depth + 1, everywhere);
          break;
        case DW_TAG_namespace:
        case DW_TAG_module:
          find_functions(entry, depth + 1, everywhere);
          break;
        default:
          break;
      }
    } while (unplaced_ > 0 && dwarf_siblingof(&entry, &entry) == 0);
  }

  void find_inlined(Dwarf_Die& parent, size_t depth, size_t level) {
    Dwarf_Die entry;
    if (depth > kDeepestEntry || dwarf_child(&parent, &entry) != 0) return;
    do {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_inlined_subroutine) {
        if (add_level(entry, level) > 0) find_inlined(entry, depth + 1, level + 1);
      } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                 tag == DW_TAG_catch_block) {
        find_inlined(entry, depth + 1, level);
      }
    } while (dwarf_siblingof(&entry, &entry) == 0);
  }

  // Adds `entry` to the chains of its addresses that are `level` long, and counts those.
  size_t add_level(Dwarf_Die& entry, size_t level) {
    size_t added = 0;
    SourceLine call;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
      if (is_dropped_code(start)) continue;
      size_t index = std::ranges::lower_bound(addresses_, ElfAddress{start}) - addresses_.begin();
      for (; index < addresses_.size() && addresses_[index].value < end; ++index) {
        if (chains_[index].size() != level) continue;
        if (added++ == 0 && level > 0) call = call_of(entry);
        chains_[index].push_back(call);
      }
    }
    return added;
  }

  SourceLine call_of(Dwarf_Die& entry) {
    const char* const name =
        text_of(entry, {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name});
    return {name != nullptr ? name : "",
            path_of(number_of(entry, DW_AT_call_file).value_or(UINT64_MAX)),
            static_cast<uint32_t>(number_of(entry, DW_AT_call_line).value_or(0))};
  }

  // A split unit counts files as its skeleton does.
  std::string_view path_of(uint64_t file) {
    const auto [known, is_new] = paths_.try_emplace(file);
    if (is_new) known->second = *reader_.paths_.insert(lines_.path_of(file)).first;
    return known->second;
  }

  // Turns the chain inside out, and moves each call's place to the function that makes it.
  void finish(InlineChain& chain, LineTable::Place innermost) {
    SourceLine place{{}, path_of(innermost.file), innermost.line};
    if (chain.empty()) chain.emplace_back();
    std::ranges::reverse(chain);
    for (SourceLine& level : chain) {
      std::swap(level.file, place.file);
      std::swap(level.line, place.line);
    }
    // A name can be missing, with the file that dwz moved it to.
    const auto nameless = [](const SourceLine& level) { return level.inlined_symbol.empty(); };
    chain.erase(std::remove_if(chain.begin(), chain.end() - 1, nameless), chain.end() - 1);
    if (chain.size() == 1 && chain[0].file.empty() && chain[0].line == 0) chain.clear();
  }

  UnitReader& reader_;
  Dwarf_Die top_;
  std::span<const ElfAddress> addresses_;
  std::vector<InlineChain> chains_;
  const char* folder_;
  LineTable lines_;
  absl::flat_hash_map<uint64_t, std::string_view> paths_;
  size_t unplaced_;  // Addresses whose function is yet to be found.
};

std::vector<InlineChain> UnitReader::read(uint64_t unit, std::span<const ElfAddress> addresses) {
  Dwarf_Die top;
  if (dwarf_offdie(handle_.get(), unit, &top) == nullptr)
    return std::vector<InlineChain>(addresses.size());
  return Walk(*this, top, addresses).run();
}

}  // namespace hotline::binary
