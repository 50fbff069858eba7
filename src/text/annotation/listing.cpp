#include "text/annotation/listing.h"

#include "analysis/annotation/source_changes.h"
#include "analysis/short_names.h"
#include "base/printable.h"
#include "base/utf8.h"
#include "base/words.h"
#include "text/annotation/summaries.h"

namespace hotline::text {
namespace {

using analysis::AnnotatedInstruction;
using analysis::Annotation;
using analysis::BranchDetail;
using analysis::SourceChain;
using analysis::SourceLevel;
using disasm::Flow;

constexpr size_t kMostDestinations = 3;

std::string_view jump_mark(const AnnotatedInstruction& instruction, size_t index) {
  if (instruction.jumps_to) return *instruction.jumps_to > index ? "↓ " : "↑ ";
  if (instruction.flow == Flow::Return) return "← ";
  return instruction.is_jump() || instruction.flow == Flow::Call ? "→ " : "  ";
}

std::string_view remedy_for(analysis::SourceDoubt doubt) {
  if (doubt == analysis::SourceDoubt::Newer) return "; --prefix / shows it";
  if (doubt == analysis::SourceDoubt::Private) return "; it is shown if it lies under --prefix DIR";
  return "";
}

class Listing {
 public:
  Listing(TextBuffer& out, const Profile& profile, const Annotation& annotation,
          const AnnotationStyle& style)
      : out_(out),
        profile_(profile),
        annotation_(annotation),
        style_(style),
        function_(profile.functions[annotation.function]),
        module_(profile.modules[function_.module]),
        columns_(annotation.instructions.size()),
        address_width_((std::bit_width(annotation.instructions.back().address.value) + 3) / 4) {
    add_columns();
  }

  void put() {
    if (style_.shows_hot_lines) put_hot_lines(out_, annotation_, style_, module_.path);
    style_.marks_jumps ? put_marked_heading() : put_plain_heading();
    put_notes();
    put_instructions();
    put_paths(out_, annotation_);
    put_loops(out_, annotation_, style_);
    out_.put('\n');
  }

 private:
  void add_columns() {
    add_event_columns(columns_, annotation_, style_, [&](size_t row, size_t event) -> auto& {
      return annotation_.events[event].instructions[row];
    });
    const auto& flow = annotation_.flow;
    if (annotation_.branches == BranchDetail::Paths) {
      columns_.add("  IPC", [&](size_t row, TextBuffer& cell) { put_ipc(cell, flow[row].pace); });
    }
    if (annotation_.branches == BranchDetail::None) return;
    const auto cycles = [&](size_t row) -> auto& { return flow[row].site.taken.cycles; };
    columns_.add(" Cycle",
                 [&](size_t row, TextBuffer& cell) { put_mean_cycles(cell, cycles(row)); });
    if (!style_.shows_cycle_range) return;
    columns_.add("Least", [&](size_t row, TextBuffer& cell) {
      if (cycles(row).runs != 0) cell.decimal(cycles(row).least);
    });
    columns_.add(" Most", [&](size_t row, TextBuffer& cell) {
      if (cycles(row).runs != 0) cell.decimal(cycles(row).most);
    });
  }

  std::string event_names() const {
    std::string names;
    for (const analysis::AnnotatedEvent& event : annotation_.events) {
      names += (names.empty() ? "" : ", ") + printable(event.name);
    }
    return names;
  }

  std::string share_name() const {
    return fmt::format("{} {}", style_.share.is_global ? "global" : "local",
                       style_.share.counts_samples ? "hits" : "period");
  }

  void put_plain_heading() {
    const size_t start = out_.size();
    columns_.put_titles(out_);
    out_.format(" |\tSource code & Disassembly of {} for {} ({} samples, percent: {})\n",
                printable(style_.full_paths ? module_.path : module_.name), event_names(),
                annotation_.events.front().in_function.samples, share_name());
    out_.repeat('-', out_.size() - start + 4);
    out_.put('\n');
    begin_remark();
    out_.format("{:016x} <{}>:\n", annotation_.instructions.front().address.value,
                printable(function_.name));
  }

  void put_marked_heading() {
    const analysis::Weight& whole = annotation_.events.front().in_profile;
    out_.format("Samples: {} of event{} '{}', Event count (approx.): {}, [percent: {}]\n",
                whole.samples, annotation_.events.size() > 1 ? "s" : "", event_names(),
                whole.period, share_name());
    out_.format("{}{} {}\n", printable(function_.name), function_.name.ends_with(')') ? "" : "()",
                printable(module_.path));
    columns_.put_titles(out_);
    out_.put('\n');
  }

  void begin_remark() {
    columns_.put_blanks(out_);
    out_.put(style_.marks_jumps ? "  " : " : ");
  }

  void put_notes() {
    if (annotation_.coverage.value_or(0) > 0) {
      begin_remark();
      out_.put("IPC ");
      annotation_.pace.ipc() ? put_ipc(out_, annotation_.pace)
                             : out_.put("unknown (no cycle counts)");
      out_.format(", coverage {:.1f}%\n", 100 * *annotation_.coverage);
    }
    if (!style_.inlined.empty()) {
      begin_remark();
      out_.format("{} is inlined in {}; only its code is listed\n", printable(style_.inlined),
                  printable(function_.name));
    }
    if (!annotation_.missing_source.empty()) {
      begin_remark();
      out_.format("Cannot read {}; --prefix DIR says where the sources are\n",
                  printable(annotation_.missing_source));
    }
    for (const analysis::DoubtedSource& source : annotation_.doubted_sources) {
      begin_remark();
      out_.format("Warning: {}{}\n", printable(source.sentence()), remedy_for(source.doubt));
    }
  }

  void put_instructions() {
    const std::vector<bool> wanted =
        style_.inlined.empty() ? std::vector<bool>() : annotation_.inlined_from(style_.inlined);
    for (size_t index = 0; index < annotation_.instructions.size(); ++index) {
      if (!wanted.empty() && !wanted[index]) {
        if (index > 0 && wanted[index - 1]) {
          begin_remark();
          out_.put("...\n");
          shown_chain_ = nullptr;
        }
        continue;
      }
      const std::optional<uint32_t> source = annotation_.instructions[index].source;
      if (style_.shows_source && source) put_source(annotation_.sources[*source]);
      put_instruction(index);
    }
  }

  void put_source(const SourceChain& chain) {
    const auto [own, inlined] = source_changes(std::exchange(shown_chain_, &chain), chain);
    if (own != nullptr) put_source_line(*own, false);
    if (inlined != nullptr) put_source_line(*inlined, true);
  }

  void put_source_line(const SourceLevel& level, bool is_inlined) {
    begin_remark();
    if (is_inlined) out_.put("  ");
    put_source_place(out_, level, style_);
    if (is_inlined) {
      out_.put(" (");
      out_.put(printable(analysis::without_arguments(level.function)));
      out_.put(')');
    }
    const std::string_view whole = trim(level.text);
    std::string text(cut_to(whole, kLongestSourceLine));
    std::ranges::replace(text, '\t', ' ');
    if (!text.empty()) out_.put("  ");
    out_.put(printable(text));
    out_.put(whole.size() > text.size() ? "...\n" : "\n");
  }

  void put_instruction(size_t index) {
    const AnnotatedInstruction& instruction = annotation_.instructions[index];
    columns_.put_row(out_, index);
    if (style_.marks_jumps) {
      out_.put(instruction.is_jump_target ? "  » " : "    ");
    } else {
      out_.put(" :   ");
    }
    out_.hex(instruction.address.value, address_width_);
    out_.put(style_.marks_jumps ? ": " : ":   ");
    if (style_.marks_jumps) out_.put(jump_mark(instruction, index));
    // Only the name of a target is somebody else's text.
    instruction.text.ends_with('>') ? out_.put(printable(instruction.text))
                                    : out_.put(instruction.text);
    if (!annotation_.flow.empty()) put_branch_figures(instruction, annotation_.flow[index]);
    const auto is_sampled = [&](auto& event) { return event.instructions[index].samples != 0; };
    if (style_.shows_hot_lines && instruction.source &&
        std::ranges::any_of(annotation_.events, is_sampled)) {
      out_.put(" // ");
      put_source_place(out_, annotation_.sources[*instruction.source].front(), style_);
    }
    out_.put('\n');
  }

  void put_branch_figures(const AnnotatedInstruction& instruction,
                          const analysis::InstructionFlow& flow) {
    const char* joint = "  # ";
    const auto put_rate = [&](std::string_view label, double rate) {
      out_.format("{}{} {:.1f}%", std::exchange(joint, ", "), label, 100 * rate);
    };
    const analysis::TakenCounts& taken = flow.site.taken;
    if (flow.taken_rate) put_rate("taken", *flow.taken_rate);
    if (taken.mispredicted != 0) put_rate("mispredicted", *taken.mispredicted_rate());
    if (instruction.target || (instruction.flow != Flow::Call && !instruction.is_jump())) return;
    for (const auto& [to, entries] : flow.site.destinations | std::views::take(kMostDestinations)) {
      put_rate("to " + destination_name(to), *analysis::ratio(entries, taken.entries));
    }
  }

  std::string destination_name(LocationId to) const {
    const Location& location = profile_.locations[to];
    if (location.function != annotation_.function) {
      return printable(profile_.functions[location.function].name);
    }
    const ElfAddress start = annotation_.instructions.front().address;
    return fmt::format("{:x}", (start + (location.offset - function_.start)).value);
  }

  TextBuffer& out_;
  const Profile& profile_;
  const Annotation& annotation_;
  const AnnotationStyle& style_;
  const Function& function_;
  const Module& module_;
  FigureColumns columns_;
  size_t address_width_;
  const SourceChain* shown_chain_ = nullptr;
};

}  // namespace

void put_annotation(TextBuffer& out, const Profile& profile, const Annotation& annotation,
                    const AnnotationStyle& style) {
  Listing(out, profile, annotation, style).put();
}

}  // namespace hotline::text
