#include "ingest/text/text_recording.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "ingest/text/assemble.h"
#include "ingest/text/folded.h"
#include "ingest/text/script.h"

namespace hotline::ingest {
namespace {

constexpr size_t kPieceSize = size_t{4} << 20;
constexpr size_t kLinesToTell = 200;

// Each piece but the first begins with a sample.
std::vector<std::string_view> cut_into_pieces(std::string_view text, TextFormat format) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    std::string_view rest = text.substr(std::min(text.size(), kPieceSize));
    take_line(rest);
    for (std::string_view ahead = rest; format == TextFormat::Script && !ahead.empty();
         rest = ahead) {
      if (begins_script_sample(take_line(ahead))) break;
    }
    pieces.push_back(text.substr(0, text.size() - rest.size()));
    text = rest;
  }
  return pieces;
}

void note_skipped_lines(std::string_view text, std::span<const TextPiece> pieces,
                        Profile& profile) {
  size_t count = 0;
  const char* first = nullptr;
  for (const TextPiece& piece : pieces) {
    if (count == 0) first = piece.first_skipped;
    count += piece.skipped_lines;
  }
  if (count == 0) return;
  const auto number = std::ranges::count(text.substr(0, first - text.data()), '\n') + 1;
  profile.diagnostics.warnings.push_back(
      count == 1
          ? fmt::format("line {} is not part of a sample, and was skipped", number)
          : fmt::format("{} lines are not part of a sample, and were skipped; the first is line {}",
                        count, number));
}

}  // namespace

std::optional<TextFormat> text_format_of(std::string_view text) {
  constexpr size_t kBytesToTellBinary = 512;
  if (text.substr(0, kBytesToTellBinary).find('\0') != std::string_view::npos) return std::nullopt;
  text = without_byte_order_mark(text);
  size_t lines = 0;
  size_t folded = 0;
  bool has_callers = false;
  while (!text.empty() && lines < kLinesToTell) {
    const std::string_view line = take_line(text);
    if (is_blank_or_comment(line)) continue;
    if (begins_script_sample(line)) return TextFormat::Script;
    ++lines;
    if (!is_folded_line(line)) continue;
    ++folded;
    has_callers |= line.find(';') != std::string_view::npos;
  }
  if (has_callers && 2 * folded >= lines) return TextFormat::Folded;
  return std::nullopt;
}

Profile read_text_recording(std::string_view text, TextFormat format, Progress& progress) {
  text = without_byte_order_mark(text);
  if (std::string_view rest = text; take_line(rest).find('\r') != std::string_view::npos) {
    fail("the recording's lines end in a carriage return alone: convert it with tr '\\r' '\\n'");
  }
  progress.stage("reading the text", text.size());
  const bool is_script = format == TextFormat::Script;
  const bool names_threads = !is_script && folded_names_threads(text);
  const std::vector<std::string_view> texts = cut_into_pieces(text, format);
  std::vector<TextPiece> pieces(texts.size());
  parallel_for(texts.size(), [&](size_t at) {
    pieces[at] = is_script ? read_script(texts[at]) : read_folded(texts[at], names_threads);
    progress.advance(texts[at].size());
  });
  progress.stage("joining the samples");
  Profile profile = assemble(pieces, is_script ? describe_script_frame : describe_folded_frame);
  note_skipped_lines(text, pieces, profile);
  return profile;
}

}  // namespace hotline::ingest
