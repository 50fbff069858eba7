#include "binary/dwarf/unit_reader.h"

#include <absl/container/flat_hash_map.h>
#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>

#include "binary/dwarf/line_table.h"
#include "binary/dwarf/split_ranges.h"

namespace hotline::binary {
namespace {

constexpr size_t kDeepestEntry = 1000;

std::string_view text_of(Dwarf_Die& entry, std::initializer_list<unsigned> attributes) {
  for (const unsigned name : attributes) {
    Dwarf_Attribute attribute;
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)))
      return text;
  }
  return {};
}

std::optional<Dwarf_Word> number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number) != 0) return std::nullopt;
  return number;
}

// As it is stored. libdw would check it against a section that a split unit does not show.
std::optional<uint64_t> offset_in(Dwarf_Die& entry, unsigned name, Bytes info, uint8_t size) {
  Dwarf_Attribute attribute;
  if (dwarf_attr(&entry, name, &attribute) == nullptr || attribute.form != DW_FORM_sec_offset)
    return std::nullopt;
  const auto* const value = reinterpret_cast<const std::byte*>(attribute.valp);
  if (info.data() + info.size() - value < size) return std::nullopt;
  return size == 8 ? load<uint64_t>(value) : load<uint32_t>(value);
}

Bytes rest_from(Bytes section, uint64_t offset) {
  return section.subspan(std::min(offset, section.size()));
}

// The entries that a skeleton stands for. To libdw they are a file of their own.
class SplitUnit {
 public:
  // False if `skeleton` is none, or its unit is not to be found.
  bool find(Dwarf_Die& skeleton, const DwarfSections& outer, SplitFiles& files) {
    uint8_t type = 0;
    SplitName name{.file = text_of(skeleton, {DW_AT_dwo_name, DW_AT_GNU_dwo_name}),
                   .folder = text_of(skeleton, {DW_AT_comp_dir})};
    dwarf_cu_info(skeleton.cu, &ranges_.version, &type, nullptr, nullptr, &name.id,
                  &ranges_.address_size, &ranges_.offset_size);
    if (type != DW_UT_skeleton) return false;
    const auto part_of = [&](Bytes section, unsigned base) {
      return rest_from(section,
                       offset_in(skeleton, base, outer.info, ranges_.offset_size).value_or(0));
    };
    const bool is_gnu = ranges_.version < 5;
    dwarf_lowpc(&skeleton, &ranges_.base);
    ranges_.addresses = part_of(outer.addr, is_gnu ? DW_AT_GNU_addr_base : DW_AT_addr_base);
    return files.offer(name, [&](DwarfSections sections) {
      sections.addr = ranges_.addresses;
      ranges_.lists = is_gnu ? part_of(outer.ranges, DW_AT_GNU_ranges_base) : sections.rnglists;
      return open(sections, name.id);
    });
  }

  Dwarf_Die top() const { return top_; }

  void visit_list(Dwarf_Die& entry, SplitRanges::Visit visit) const {
    const Bytes info = handle_->sections().info;
    if (const auto offset = offset_in(entry, DW_AT_ranges, info, ranges_.offset_size)) {
      ranges_.visit_at(*offset, visit);
    } else if (const auto index = number_of(entry, DW_AT_ranges)) {
      ranges_.visit_numbered(*index, visit);
    }
  }

 private:
  bool open(const DwarfSections& sections, uint64_t wanted_id) {
    handle_ = std::make_unique<DwarfHandle>(sections, nullptr);
    uint8_t type = 0;
    for (Dwarf_CU* unit = nullptr;
         dwarf_get_units(handle_->get(), unit, &unit, nullptr, &type, &top_, nullptr) == 0;) {
      uint64_t id = 0;
      dwarf_cu_info(unit, nullptr, nullptr, nullptr, nullptr, &id, nullptr, nullptr);
      if (type == DW_UT_split_compile && id == wanted_id && top_.addr != nullptr) return true;
    }
    return false;
  }

  std::unique_ptr<DwarfHandle> handle_;
  Dwarf_Die top_{};
  SplitRanges ranges_;
};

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
        lines_(reader.handle_.sections(), number_of(top, DW_AT_stmt_list).value_or(UINT64_MAX),
               text_of(top, {DW_AT_comp_dir})),
        unplaced_(addresses.size()) {}

  std::vector<InlineChain> run() && {
    is_split_ = split_.find(top_, reader_.handle_.sections(), reader_.split_files_);
    Dwarf_Die entries = is_split_ ? split_.top() : top_;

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
    visit_ranges(entry, [&](uint64_t start, uint64_t end) {
      if (is_dropped_code(start)) return;
      size_t index = std::ranges::lower_bound(addresses_, ElfAddress{start}) - addresses_.begin();
      for (; index < addresses_.size() && addresses_[index].value < end; ++index) {
        if (chains_[index].size() != level) continue;
        if (added++ == 0 && level > 0) call = call_of(entry);
        chains_[index].push_back(call);
      }
    });
    return added;
  }

  template <typename Visit>
  void visit_ranges(Dwarf_Die& entry, Visit visit) const {
    if (is_split_ && dwarf_hasattr(&entry, DW_AT_ranges) != 0)
      return split_.visit_list(entry, visit);
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;)
      visit(start, end);
  }

  SourceLine call_of(Dwarf_Die& entry) {
    SourceLine call =
        line_at({number_of(entry, DW_AT_call_file).value_or(UINT64_MAX),
                 static_cast<uint32_t>(number_of(entry, DW_AT_call_line).value_or(0))});
    call.inlined_symbol = text_of(entry, {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name});
    return call;
  }

  // A split unit counts files as its skeleton does.
  SourceLine line_at(LineTable::Place place) {
    const auto [known, is_new] = paths_.try_emplace(place.file);
    if (is_new) known->second = *reader_.paths_.insert(lines_.path_of(place.file)).first;
    return {{}, known->second, place.line, lines_.checksum_of(place.file)};
  }

  // Turns the chain inside out, and moves each call's place to the function that makes it.
  void finish(InlineChain& chain, LineTable::Place innermost) {
    SourceLine place = line_at(innermost);
    if (chain.empty()) chain.emplace_back();
    std::ranges::reverse(chain);
    for (SourceLine& level : chain) {
      place.inlined_symbol = level.inlined_symbol;
      std::swap(level, place);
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
  LineTable lines_;
  SplitUnit split_;
  bool is_split_ = false;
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
