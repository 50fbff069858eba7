#include "binary/call_frames/frame_section.h"

#include <dwarf.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "binary/leb128.h"

namespace hotline::binary {
namespace {

constexpr const char* kWhat = "call frame information";
constexpr uint8_t kFormatBits = 0x0f;
constexpr uint8_t kBaseBits = 0x70;

// Both are distances from the start of .eh_frame_hdr.
struct HeaderRow {
  int32_t start;
  int32_t entry;
};

}  // namespace

std::optional<ElfAddress> entries_named_by(const PlacedBytes& header) {
  constexpr size_t kPointerAt = 4;
  if (header.bytes.size() < kPointerAt + sizeof(int32_t)) return std::nullopt;
  if (header.bytes[1] != std::byte{DW_EH_PE_pcrel | DW_EH_PE_sdata4}) return std::nullopt;
  return header.address + kPointerAt + load<int32_t>(header.bytes.data() + kPointerAt);
}

struct FrameSection::RawEntry {
  std::optional<uint64_t> common_offset;  // Empty unless this is a function's entry.
  Bytes body;
  uint64_t next_offset = 0;
};

FrameSection::FrameSection(Flavour flavour, PlacedBytes entries, PlacedBytes header, bool is_64_bit)
    : flavour_(flavour), entries_(entries), header_(header), is_64_bit_(is_64_bit) {
  try {
    if (!header_.bytes.empty()) adopt_header();
  } catch (const Error&) {
    header_table_ = {};  // The entries can still be indexed one by one.
  }
}

void FrameSection::adopt_header() {
  ByteReader reader(header_.bytes, kWhat);
  if (reader.u8() != 1) return;
  const uint8_t pointer_encoding = reader.u8();
  const uint8_t count_encoding = reader.u8();
  if (reader.u8() != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) return;
  read_encoded(reader, pointer_encoding, header_);
  const uint64_t count = read_encoded(reader, count_encoding, header_);
  header_table_ = reader.take_array(count, sizeof(HeaderRow));
}

uint64_t FrameSection::read_encoded(ByteReader& reader, uint8_t encoding,
                                    const PlacedBytes& within) const {
  uint64_t base = 0;
  if ((encoding & kBaseBits) == DW_EH_PE_pcrel) {
    base = within.address.value + (reader.rest().data() - within.bytes.data());
  } else if ((encoding & kBaseBits) != DW_EH_PE_absptr) {
    fail("{} has an address with an unknown base", kWhat);
  }
  switch (encoding & kFormatBits) {
    case DW_EH_PE_absptr:
      return base + (is_64_bit_ ? reader.u64() : reader.u32());
    case DW_EH_PE_uleb128:
      return base + read_uleb128(reader);
    case DW_EH_PE_sleb128:
      return base + read_sleb128(reader);
    case DW_EH_PE_udata2:
      return base + reader.u16();
    case DW_EH_PE_sdata2:
      return base + reader.read<int16_t>();
    case DW_EH_PE_udata4:
      return base + reader.u32();
    case DW_EH_PE_sdata4:
      return base + reader.read<int32_t>();
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
      return base + reader.u64();
    default:
      fail("{} has an address of an unknown size", kWhat);
  }
}

ElfAddress FrameSection::read_address(ByteReader& reader, const CommonEntry& common) const {
  return {read_encoded(reader, common.pointer_encoding, entries_)};
}

FrameSection::RawEntry FrameSection::raw_entry(uint64_t offset) const {
  ByteReader section(entries_.bytes, kWhat);
  section.skip(offset);
  uint64_t length = section.u32();
  const bool is_long = length == UINT32_MAX;
  if (is_long) length = section.u64();
  const uint64_t id_offset = entries_.bytes.size() - section.remaining();
  ByteReader entry(section.take(length), kWhat);
  RawEntry raw{.next_offset = id_offset + length};
  if (entry.empty()) return raw;

  if (flavour_ == Flavour::EhFrame) {
    if (const uint32_t back = entry.u32(); back != 0) raw.common_offset = id_offset - back;
  } else {
    const uint64_t id = is_long ? entry.u64() : entry.u32();
    if (id != (is_long ? UINT64_MAX : UINT32_MAX)) raw.common_offset = id;
  }
  raw.body = entry.rest();
  return raw;
}

CommonEntry FrameSection::common_entry(uint64_t offset) const {
  ByteReader reader(raw_entry(offset).body, kWhat);
  const uint8_t version = reader.u8();
  const std::string_view augmentation = reader.c_string();
  if (version >= 4) reader.skip(2);  // The sizes of an address and of a segment selector.
  CommonEntry common;
  common.code_alignment = read_uleb128(reader);
  common.data_alignment = read_sleb128(reader);
  common.return_register = version == 1 ? reader.u8() : read_uleb128(reader);
  common.has_augmentation_data = augmentation.starts_with('z');
  ByteReader data(reader.take(common.has_augmentation_data ? read_uleb128(reader) : 0), kWhat);
  for (const char letter : augmentation) {
    if (letter == 'R') common.pointer_encoding = data.u8();
    if (letter == 'S') common.is_signal_frame = true;
    if (letter == 'L') data.skip(1);
    if (letter == 'P') read_encoded(data, data.u8() & kFormatBits, entries_);
  }
  common.instructions = reader.rest();
  return common;
}

FrameEntry FrameSection::frame_entry(const RawEntry& raw) const {
  FrameEntry entry{.common = common_entry(*raw.common_offset)};
  ByteReader reader(raw.body, kWhat);
  entry.code.start = read_address(reader, entry.common);
  entry.code.size = read_encoded(reader, entry.common.pointer_encoding & kFormatBits, entries_);
  if (entry.common.has_augmentation_data) reader.skip(read_uleb128(reader));
  entry.instructions = reader.rest();
  return entry;
}

void FrameSection::build_index() const {
  for (uint64_t offset = 0; offset < entries_.bytes.size();) {
    try {
      const RawEntry raw = raw_entry(offset);
      if (raw.common_offset) {
        // The linker leaves the entries of functions that it discarded at address zero.
        const CodeBounds code = frame_entry(raw).code;
        if (code.start.value != 0 && code.size != 0) index_.push_back({code.start, offset});
      }
      offset = raw.next_offset;
    } catch (const Error&) {
      break;
    }
  }
  std::ranges::stable_sort(index_, {}, &IndexRow::start);
}

std::optional<uint64_t> FrameSection::search(ElfAddress address) const {
  if (header_table_.empty()) {
    std::call_once(indexed_, [this] { build_index(); });
    const auto after = std::ranges::upper_bound(index_, address, {}, &IndexRow::start);
    return after == index_.begin() ? std::nullopt : std::optional(after[-1].offset);
  }
  const auto row = [&](uint32_t index) {
    return load<HeaderRow>(header_table_.data() + index * sizeof(HeaderRow));
  };
  const auto distance = static_cast<int64_t>(address - header_.address);
  const auto rows =
      std::views::iota(0U, static_cast<uint32_t>(header_table_.size() / sizeof(HeaderRow)));
  const auto after = std::ranges::partition_point(
      rows, [&](uint32_t index) { return row(index).start <= distance; });
  if (after == rows.begin()) return std::nullopt;
  return header_.address + row(after[-1]).entry - entries_.address;
}

std::optional<FrameEntry> FrameSection::entry_at(ElfAddress address) const {
  const std::optional<uint64_t> offset = search(address);
  if (!offset) return std::nullopt;
  const RawEntry raw = raw_entry(*offset);
  if (!raw.common_offset) return std::nullopt;
  FrameEntry entry = frame_entry(raw);
  if (address - entry.code.start >= entry.code.size) return std::nullopt;
  return entry;
}

}  // namespace hotline::binary
