#include "binary/dwarf/split_ranges.h"

#include <dwarf.h>

#include "base/error.h"
#include "binary/leb128.h"

namespace hotline::binary {
namespace {

uint64_t read_word(ByteReader& reader, uint8_t size) {
  return size == 8 ? reader.u64() : reader.u32();
}

void visit_pairs(const SplitRanges& unit, ByteReader list, SplitRanges::Visit visit) {
  const uint64_t sets_base = unit.address_size == 8 ? UINT64_MAX : UINT32_MAX;
  for (uint64_t base = unit.base;;) {
    const uint64_t start = read_word(list, unit.address_size);
    const uint64_t end = read_word(list, unit.address_size);
    if (start == 0 && end == 0) return;
    if (start == sets_base) {
      base = end;
    } else {
      visit(base + start, base + end);
    }
  }
}

// A split unit has no relocations, and so no kind of entry that holds an address itself.
void visit_entries(const SplitRanges& unit, ByteReader list, SplitRanges::Visit visit) {
  const auto read_address = [&] {
    ByteReader table(unit.addresses, "address table");
    table.take_array(read_uleb128(list), unit.address_size);
    return read_word(table, unit.address_size);
  };
  for (uint64_t base = unit.base;;) {
    const uint8_t kind = list.u8();
    if (kind == DW_RLE_base_addressx) {
      base = read_address();
    } else if (kind == DW_RLE_startx_endx || kind == DW_RLE_startx_length) {
      const uint64_t start = read_address();
      visit(start, kind == DW_RLE_startx_endx ? read_address() : start + read_uleb128(list));
    } else if (kind == DW_RLE_offset_pair) {
      const uint64_t start = base + read_uleb128(list);
      visit(start, base + read_uleb128(list));
    } else {
      return;
    }
  }
}

}  // namespace

void SplitRanges::visit_at(uint64_t offset, Visit visit) const try {
  ByteReader list(lists, "range list");
  list.skip(offset);
  version >= 5 ? visit_entries(*this, list, visit) : visit_pairs(*this, list, visit);
} catch (const Error&) {
  return;
}

void SplitRanges::visit_numbered(uint64_t index, Visit visit) const {
  const size_t header_size = offset_size == 8 ? 20 : 12;
  if (lists.size() < header_size || index >= (lists.size() - header_size) / offset_size) return;
  ByteReader offsets(lists.subspan(header_size + index * offset_size), "range list");
  visit_at(header_size + read_word(offsets, offset_size), visit);
}

}  // namespace hotline::binary
