#include <algorithm>

#include "base/output_rows.h"
#include "base/parallel.h"
#include "base/printable.h"
#include "text/report/labels.h"
#include "text/report/report.h"

namespace hotline::text {
namespace {

// A semicolon, as in Java's "Ljava/lang/String;::length", would begin another frame.
std::string frame_name(std::string_view name) {
  std::string shown = printable(name);
  std::ranges::replace(shown, ';', ':');
  return shown;
}

}  // namespace

void write_folded(const Profile& profile, const analysis::FunctionStacks& stacks,
                  const LabelStyle& style, Output& out) {
  constexpr size_t kPieceRows = 512;
  std::vector<std::string> frames(profile.functions.size());
  parallel_ranges(frames.size(), kPieceRows, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      frames[i] = ';' + frame_name(function_name(profile.functions[FunctionId::at(i)], style));
    }
  });
  write_rows(out, stacks.rows.size(), kPieceRows, [&](size_t begin, size_t end, TextBuffer& text) {
    for (const analysis::FunctionStack& stack :
         std::span(stacks.rows).subspan(begin, end - begin)) {
      text.put(frame_name(profile.threads[stack.context.thread].name));
      for (const FunctionId id : stack.functions | std::views::reverse) text.put(frames[id.value]);
      text.put(' ');
      text.decimal(stack.weight.period);
      text.put('\n');
    }
  });
}

}  // namespace hotline::text
