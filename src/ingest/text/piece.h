// The samples in one stretch of a text, before their frames are understood. A frame is kept as the
// text that spells it, so that each distinct one is parsed once. All views are into that text.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/pages.h"
#include "base/words.h"
#include "profile/ids.h"

namespace hotline::ingest {

struct TextSample {
  std::string_view event;
  std::string_view comm;
  std::optional<int32_t> pid;
  std::optional<int32_t> tid;
  std::optional<uint32_t> cpu;
  std::optional<Time> time;
  std::optional<uint64_t> period;
  bool has_stack = false;
  size_t first_frame = 0;  // Its frames run up to those of the next sample, leaf first.
};

struct TextFrame {
  std::optional<uint64_t> address;
  uint64_t offset_in_function = 0;
  std::vector<std::string_view> inlined;  // Innermost first.
  std::string_view function;              // These two are empty if unknown.
  std::string_view module;
};

struct TextPiece {
  std::vector<TextSample> samples;
  Column<LocationId> frames;  // Places in `spellings`, until the pieces are assembled.
  std::vector<std::string_view> spellings;
  size_t skipped_lines = 0;
  const char* first_skipped = nullptr;

  void skip(std::string_view line) {
    if (skipped_lines++ == 0) first_skipped = line.data();
  }
};

// Adds frames to a piece.
class FrameInterner {
 public:
  explicit FrameInterner(TextPiece& piece) : piece_(piece) {}

  void add(std::string_view spelling) {
    const auto [entry, is_new] = numbers_.try_emplace(spelling, LocationId::at(numbers_.size()));
    if (is_new) piece_.spellings.push_back(spelling);
    piece_.frames.push_back(entry->second);
  }

 private:
  TextPiece& piece_;
  absl::flat_hash_map<std::string_view, LocationId> numbers_;
};

inline bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

// Removes the first line from `text`, and returns it without the spaces at its end.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

inline bool is_blank_or_comment(std::string_view line) { return line.empty() || line[0] == '#'; }

}  // namespace hotline::ingest
