#include "binary/dwarf/unit_index.h"

#include <absl/container/flat_hash_set.h>
#include <elfutils/libdw.h>

#include <algorithm>

#include "binary/dwarf/line_table.h"

namespace hotline::binary {

UnitIndex::UnitIndex(const DwarfHandle& handle) {
  Dwarf* const dwarf = handle.get();
  if (dwarf == nullptr) return;
  std::vector<Range> found;
  absl::flat_hash_set<uint64_t> listed;
  Dwarf_Aranges* table = nullptr;
  size_t count = 0;
  if (dwarf_getaranges(dwarf, &table, &count) != 0) count = 0;
  for (size_t index = 0; index < count; ++index) {
    Dwarf_Addr start = 0;
    Dwarf_Word size = 0;
    Dwarf_Off unit = 0;
    if (dwarf_getarangeinfo(dwarf_onearange(table, index), &start, &size, &unit) != 0) continue;
    found.push_back({{start}, {start + size}, unit});
    listed.insert(unit);
  }

  Dwarf_Die top;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &top, nullptr) == 0;) {
    if (top.addr == nullptr || listed.contains(dwarf_dieoffset(&top))) continue;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&top, at, &base, &start, &end)) > 0;)
      found.push_back({{start}, {end}, dwarf_dieoffset(&top)});
  }

  // Several units can claim one inline function; the linker kept the first one's.
  std::ranges::sort(found, {},
                    [](const Range& range) { return std::pair(range.start, range.unit); });
  for (Range range : found) {
    if (is_dropped_code(range.start.value)) continue;
    if (!ranges_.empty()) range.start = std::max(range.start, ranges_.back().end);
    if (range.start < range.end) ranges_.push_back(range);
  }
}

std::optional<uint64_t> UnitIndex::unit_at(ElfAddress address) const {
  const auto range = std::ranges::upper_bound(ranges_, address, {}, &Range::end);
  if (range == ranges_.end() || address < range->start) return std::nullopt;
  return range->unit;
}

}  // namespace hotline::binary
