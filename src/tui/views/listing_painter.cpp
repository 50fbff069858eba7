#include "tui/views/listing_painter.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/annotation/source_changes.h"
#include "analysis/short_names.h"
#include "base/path.h"
#include "base/words.h"
#include "tui/screen/folding.h"
#include "tui/shell/widgets.h"

namespace hotline::tui {
namespace {

using analysis::AnnotatedInstruction;
using analysis::BranchDetail;
using disasm::Flow;

constexpr int kGutterWidth = 4;
constexpr size_t kLongestText = 1000;  // A minified source has lines of megabytes.

std::string_view flow_mark(const AnnotatedInstruction& instruction, uint32_t index) {
  if (instruction.jumps_to) return *instruction.jumps_to > index ? "↓" : "↑";
  if (instruction.flow == Flow::Return) return "←";
  return instruction.is_jump() || instruction.flow == Flow::Call ? "→" : "";
}

std::string place_of(const analysis::SourceLevel& level) {
  const std::string_view file = base_name(level.file);
  return fmt::format("{}:{}", file.empty() ? "??" : file,
                     level.line == 0 ? "?" : std::to_string(level.line));
}

std::string code_of(const analysis::SourceLevel& level) {
  std::string text(trim(level.text).substr(0, kLongestText));
  std::ranges::replace(text, '\t', ' ');
  return text;
}

std::string branch_remark(const analysis::InstructionFlow& flow) {
  std::string remark;
  if (flow.taken_rate) remark += fmt::format("  taken {:.1f}%", 100 * *flow.taken_rate);
  if (flow.site.taken.mispredicted != 0) {
    remark += fmt::format("  mispredicted {:.1f}%", 100 * *flow.site.taken.mispredicted_rate());
  }
  return remark;
}

}  // namespace

ListingPainter::ListingPainter(const Listing& listing, const ListingStyle& style)
    : listing_(listing), wording_(listing.question.settings->wording) {
  const analysis::SourceChain* before = nullptr;
  for (uint32_t index = 0; index < listing.instructions.size(); ++index) {
    if (const auto source = listing.instructions[index].source; source && style.shows_source) {
      const analysis::SourceChain& chain = listing.sources[*source];
      const auto [own, inlined] = analysis::source_changes(std::exchange(before, &chain), chain);
      if (own != nullptr) lines_.push_back({index, own, false});
      if (inlined != nullptr) lines_.push_back({index, inlined, true});
    }
    line_of_.push_back(static_cast<uint32_t>(lines_.size()));
    lines_.push_back({index});
  }
  for (const analysis::AnnotatedEvent& event : listing.events) add_event_column(event, style);
  add_branch_columns(style);
  address_end_ =
      gutter_ + kGutterWidth +
      static_cast<int>(fmt::formatted_size("{:x}", listing.instructions.back().address.value));
}

void ListingPainter::add_column(Column column) {
  size_t width = width_of(column.title);
  TextBuffer cell;
  for (uint32_t index = 0; index < listing_.instructions.size(); ++index, cell.clear()) {
    column.put(index, cell);
    width = std::max(width, cell.size());
  }
  column.end = gutter_ += static_cast<int>(width) + 1;
  columns_.push_back(std::move(column));
}

void ListingPainter::add_event_column(const analysis::AnnotatedEvent& event,
                                      const ListingStyle& style) {
  constexpr auto kTitles = std::to_array<std::string_view>({"Percent", "Samples", "Period"});
  constexpr int kWidestTitle = 12;
  const auto put = [&event, style](uint32_t index, TextBuffer& cell) {
    const analysis::Weight& weight = event.instructions[index];
    if (weight.samples == 0) return;
    if (style.figure == SampleFigure::Percent)
      return cell.fixed(event.share(weight, style.share), 2);
    cell.decimal(style.figure == SampleFigure::Samples ? weight.samples : weight.period);
  };
  add_column({listing_.events.size() > 1 ? cut_end(event.name, kWidestTitle)
                                         : std::string(kTitles[static_cast<size_t>(style.figure)]),
              put,
              [&event](uint32_t index) { return heat(event.share(event.instructions[index])); }});
}

void ListingPainter::add_branch_columns(const ListingStyle& style) {
  if (listing_.branches == BranchDetail::None) return;
  if (listing_.branches == BranchDetail::Paths) {
    add_column({"IPC", [this](uint32_t index, TextBuffer& cell) {
                  wording_.put_ipc(cell, listing_.flow[index].pace);
                }});
  }
  const auto cycles = [this](uint32_t index) -> auto& {
    return listing_.flow[index].site.taken.cycles;
  };
  add_column({"Cycles", [=, this](uint32_t index, TextBuffer& cell) {
                wording_.put_mean_cycles(cell, cycles(index));
              }});
  if (!style.shows_cycle_range) return;
  add_column({"Least", [=](uint32_t index, TextBuffer& cell) {
                if (cycles(index).runs != 0) cell.decimal(cycles(index).least);
              }});
  add_column({"Most", [=](uint32_t index, TextBuffer& cell) {
                if (cycles(index).runs != 0) cell.decimal(cycles(index).most);
              }});
}

std::string ListingPainter::text_at(size_t line) const {
  const analysis::SourceLevel* const source = lines_[line].source;
  if (source != nullptr) return fmt::format("{} {}", place_of(*source), code_of(*source));
  const AnnotatedInstruction& instruction = listing_.instructions[lines_[line].instruction];
  return fmt::format("{:x} {}", instruction.address.value, instruction.text);
}

void ListingPainter::draw_titles(const Canvas& line) const {
  line.fill(0, 0, line.width(), " ", kTitle);
  for (const Column& column : columns_) line.put_right(column.end, 0, column.title, kTitle);
  if (address_end_ - gutter_ > 7) line.put_right(address_end_, 0, "Address", kTitle);
  line.put(address_end_ + 3, 0, "Code", kTitle);
}

void ListingPainter::draw_instruction(const Canvas& canvas, int y, uint32_t index) const {
  Ink hottest = Ink::Plain;
  TextBuffer cell;
  for (const Column& column : columns_) {
    cell.clear();
    column.put(index, cell);
    const Ink ink = column.ink ? column.ink(index) : Ink::Plain;
    canvas.put_right(column.end, y, cell.view(), {ink});
    hottest = std::max(hottest, ink);
  }
  const AnnotatedInstruction& instruction = listing_.instructions[index];
  canvas.put_right(address_end_, y, fmt::format("{:x}", instruction.address.value),
                   instruction.is_jump_target ? kBold : kFaint);
  canvas.put(address_end_ + 1, y, flow_mark(instruction, index));
  const int x = address_end_ + 3;
  std::string text = instruction.text;
  if (const size_t open = text.find(" <"); open != std::string::npos && text.ends_with('>')) {
    const std::string target = text.substr(open + 2, text.size() - open - 3);
    text.resize(open);
    // A jump within the function has its arrow.
    if (!instruction.jumps_to) {
      text += fmt::format(" <{}>", fold_name(target, canvas.width() - x - width_of(text) - 3));
    }
  }
  const int end = canvas.put(x, y, cut_end(text, canvas.width() - x), {hottest});
  if (!listing_.flow.empty()) canvas.put(end, y, branch_remark(listing_.flow[index]), kFaint);
}

// The text matters more than its place, which is kept to the right.
void ListingPainter::draw_source(const Canvas& canvas, int y, const Line& line) const {
  const int x = gutter_ + kGutterWidth + (line.is_inlined ? 2 : 0);
  const int room = canvas.width() - x;
  const std::string code = code_of(*line.source);
  const std::string place = place_of(*line.source);
  const std::string inlined =
      line.is_inlined ? analysis::without_arguments(line.source->function) : "";
  const int end = canvas.put(x, y, cut_end(code, room - width_of(place) - 2), {Ink::Accent});
  const int start = canvas.put(code.empty() ? x : end + 2, y, place, kFaint) + 1;
  if (canvas.width() - start > 8)
    canvas.put(start, y, fold_name(inlined, canvas.width() - start), kFaint);
}

void ListingPainter::draw_arrow(const Canvas& canvas, size_t top, uint32_t selected) const {
  const std::optional<uint32_t> target = listing_.instructions[selected].jumps_to;
  if (!target || *target == selected) return;
  const auto row_of = [&](uint32_t index) { return static_cast<int>(line_of_[index] - top); };
  const int from = row_of(selected);
  const int to = row_of(*target);
  const Style style{Ink::Warning, true};
  for (int y = std::max(0, std::min(from, to)); y < std::min(canvas.height(), std::max(from, to));
       ++y) {
    canvas.put(gutter_ + 1, y, "│", style);
  }
  canvas.put(gutter_ + 1, from, from < to ? "┌──" : "└──", style);
  canvas.put(gutter_ + 1, to, from < to ? "└─►" : "┌─►", style);
}

void ListingPainter::draw(const Canvas& canvas, size_t top, uint32_t selected) const {
  for (int y = 0; y < canvas.height() && top + y < lines_.size(); ++y) {
    const Line& line = lines_[top + y];
    line.source != nullptr ? draw_source(canvas, y, line)
                           : draw_instruction(canvas, y, line.instruction);
  }
  draw_arrow(canvas, top, selected);
  canvas.highlight(static_cast<int>(line_of_[selected] - top));
}

void ListingPainter::draw_paths(Canvas& canvas, uint32_t instruction) const {
  constexpr std::string_view kColumns = "{:>16} {:>12} {:>9} {:>9} {:>6} {:>6} {:>6}";
  const ElfAddress end = listing_.instructions[instruction].address;
  std::vector<std::string> rows;
  for (const analysis::CodePath& path : listing_.paths) {
    if (path.end != end) continue;
    TextBuffer mean;
    TextBuffer ipc;
    wording_.put_mean_cycles(mean, path.cycles);
    wording_.put_ipc(ipc, path.pace());
    rows.push_back(fmt::format(kColumns, fmt::format("{:x}", path.start.value), path.instructions,
                               path.cycles.runs, mean.view(), path.cycles.least, path.cycles.most,
                               ipc.view()));
  }
  // Of a steady height, so that the code does not jump while the cursor moves.
  Canvas panel = take_panel(canvas, fmt::format("Paths that end at {:x}", end.value),
                            std::max(4, static_cast<int>(rows.size()) + 1));
  panel.take_top(1).put(0, 0,
                        rows.empty() ? " None: no branch was seen to be taken here."
                                     : fmt::format(kColumns, "Start", "Instructions", "Runs",
                                                   "Cycles", "Least", "Most", "IPC"),
                        kFaint);
  for (size_t y = 0; y < rows.size(); ++y) panel.put(0, static_cast<int>(y), rows[y]);
}

}  // namespace hotline::tui
