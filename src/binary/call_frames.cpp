#include "binary/call_frames.h"

#include <elf.h>

#include "base/error.h"
#include "binary/call_frames/frame_section.h"
#include "binary/call_frames/row_program.h"
#include "binary/elf_file.h"

namespace hotline::binary {
namespace {

using Flavour = FrameSection::Flavour;

std::unique_ptr<FrameSection> open_eh_frame(const ElfFile& file) {
  PlacedBytes header;
  PlacedBytes entries;
  for (const Segment& segment : file.segments()) {
    if (segment.type != PT_GNU_EH_FRAME || !file.has_code()) continue;
    header = {segment.address, file.bytes_at(segment.address, segment.file_size)};
  }
  if (const Section* section = file.section(".eh_frame")) {
    entries = {section->address, file.contents(*section)};
  } else if (const auto start = entries_named_by(header)) {
    entries = {*start, file.bytes_at(*start)};
  }
  return std::make_unique<FrameSection>(Flavour::EhFrame, entries, header, file.is_64_bit());
}

std::unique_ptr<FrameSection> open_debug_frame(const ElfFile& file) {
  const PlacedBytes entries{.bytes = file.contents(".debug_frame")};
  return std::make_unique<FrameSection>(Flavour::DebugFrame, entries, PlacedBytes{},
                                        file.is_64_bit());
}

}  // namespace

CallFrames::CallFrames(const ElfFile& file)
    : sections_{open_eh_frame(file), open_debug_frame(file)} {}

CallFrames::~CallFrames() = default;

std::optional<FrameRow> CallFrames::row_at(ElfAddress address) const try {
  for (const auto& section : sections_) {
    if (const auto entry = section->entry_at(address)) {
      return run_to_address(*section, *entry, address);
    }
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

std::optional<CodeBounds> CallFrames::function_at(ElfAddress address) const try {
  for (const auto& section : sections_) {
    if (const auto entry = section->entry_at(address)) return entry->code;
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace hotline::binary
