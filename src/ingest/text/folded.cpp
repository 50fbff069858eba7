#include "ingest/text/folded.h"

namespace hotline::ingest {
namespace {

struct FoldedLine {
  std::string_view stack;
  uint64_t weight;
};

std::optional<FoldedLine> split_weight(std::string_view line) {
  const size_t space = line.find_last_of(" \t");
  if (is_blank_or_comment(line) || space == std::string_view::npos) return std::nullopt;
  const auto weight = parse_number<uint64_t>(line.substr(space + 1));
  const std::string_view stack = trim(line.substr(0, space));
  if (!weight || stack.empty()) return std::nullopt;
  return FoldedLine{stack, *weight};
}

}  // namespace

bool is_folded_line(std::string_view line) { return split_weight(line).has_value(); }

bool folded_names_threads(std::string_view text) {
  // Before the first stack, a line of one field may be a title that ends in a number.
  bool has_begun = false;
  while (!text.empty()) {
    const std::optional<FoldedLine> line = split_weight(take_line(text));
    if (!line) continue;
    const std::string_view first = line->stack.substr(0, line->stack.find(';'));
    const bool is_alone = first.size() == line->stack.size();
    const bool may_be_title = !has_begun && first.find(' ') != std::string_view::npos;
    if (first == "main" || first == "_start" || (is_alone && !may_be_title)) return false;
    has_begun |= !is_alone;
  }
  return true;
}

TextPiece read_folded(std::string_view text, bool names_threads) {
  TextPiece piece;
  FrameInterner frames(piece);
  while (!text.empty()) {
    const std::string_view whole = take_line(text);
    const std::optional<FoldedLine> line = split_weight(whole);
    const size_t comm_end = line ? line->stack.find(';') : 0;
    if (!line || (names_threads && comm_end == std::string_view::npos)) {
      if (!is_blank_or_comment(whole)) piece.skip(whole);
      continue;
    }
    piece.samples.push_back({.event = "folded",
                             .comm = names_threads ? line->stack.substr(0, comm_end) : "",
                             .period = line->weight,
                             .has_stack = true,
                             .first_frame = piece.frames.size()});
    std::string_view stack = line->stack.substr(names_threads ? comm_end + 1 : 0);
    for (size_t cut = 0; (cut = stack.rfind(';')) != std::string_view::npos;
         stack = stack.substr(0, cut)) {
      frames.add(stack.substr(cut + 1));
    }
    frames.add(stack);
  }
  return piece;
}

TextFrame describe_folded_frame(std::string_view spelling) {
  constexpr std::string_view kKernelMark = "_[k]";
  spelling = trim(spelling);
  if (!spelling.ends_with(kKernelMark)) return {.function = spelling};
  spelling.remove_suffix(kKernelMark.size());
  return {.function = spelling, .module = "[kernel.kallsyms]"};
}

}  // namespace hotline::ingest
