#include "export/export.h"

#include <fmt/format.h>

#include "analysis/stacks/single_stacks.h"
#include "base/output_file.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_list.h"
#include "cli/input/same_file.h"
#include "cli/input/timeline_input.h"
#include "text/clock_alignment.h"

namespace hotline::cli {
namespace {

enum class Format : uint8_t { Pprof, Firefox, Speedscope, Trace, Svg, Tables };

constexpr std::string_view kFormats = "pprof, firefox, speedscope, trace, svg or tables";

class ExportCommand : public Command {
 public:
  OptionTable options() override {
    return OptionTable{
               {"--format FORMAT", kFormats,
                store_choice<std::optional<Format>, Format>(format_,
                                                            {{"pprof", Format::Pprof},
                                                             {"firefox", Format::Firefox},
                                                             {"speedscope", Format::Speedscope},
                                                             {"trace", Format::Trace},
                                                             {"svg", Format::Svg},
                                                             {"tables", Format::Tables}})},
               {"-o, --output PATH", "The file, or for tables the folder; - is standard output",
                store_text(path_)},
               {"--max-slices N", "trace: keep the longest N inner calls (default 1000000)",
                store_number(most_slices_)},
           } +
           stack_view_options(view_) + inputs_.options() + filter_.options() + logs_.gpu_options();
  }

  int run(std::span<const std::string> operands) override {
    inputs_.add(operands);
    if (!format_) fail_usage("--format is needed: {}", kFormats);
    if (path_.empty())
      fail_usage("-o is needed: the {} to write", format_ == Format::Tables ? "folder" : "file");
    if (logs_.has_files() && (format_ != Format::Trace || inputs_.size() > 1))
      fail_usage("--gpu goes with --format trace and one recording");
    format_ == Format::Tables ? export_tables() : export_file();
    progress_.finish();
    for (const std::string& note : notes_) tell_user(note);
    for (const std::string& line : inputs_.verdict()) tell_user(line);
    return 0;
  }

 private:
  ingest::LoadOptions wanted() const {
    return {.stacks = true, .inlines = view_.inlines, .source_lines = format_ == Format::Pprof};
  }

  std::string name_of(size_t input) const {
    return inputs_.paths().empty() ? "perf.data" : inputs_.paths()[input];
  }

  // One recording at a time, so that memory does not grow with their number.
  void export_tables() {
    if (path_ == "-") fail_usage("tables are a folder, and cannot go to standard output");
    for (size_t input = 0; input < inputs_.size(); ++input) {
      const Profile profile = inputs_.load(input, wanted(), progress_);
      const analysis::Filter filter = filter_.filter(profile);
      const analysis::Selection selection(profile, filter);
      if (selection.is_empty())
        notes_.push_back(name_of(input) + ": " + explain_empty_selection(profile, filter));
      progress_.stage("writing the tables");
      exports::write_tables({selection, analysis::event_sets(selection), view_, name_of(input)},
                            path_);
      inputs_.close(input);
    }
  }

  void export_file() {
    refuse_repeats(inputs_.paths());
    inputs_.refuse_to_replace(path_);
    if (logs_.reads(path_)) fail_usage("the output would replace {}, which it is made from", path_);
    OutputFile file(path_);
    Output& out = file.out();
    if (format_ == Format::Pprof && out.is_terminal())
      fail_usage("pprof is binary: give -o a file");
    Profile profile = inputs_.load_merged(wanted(), progress_);
    if (format_ == Format::Svg) analysis::ensure_stacks(profile);
    analysis::Filter filter = filter_.filter(profile);
    std::vector<analysis::EventSet> events =
        analysis::event_sets(analysis::Selection(profile, filter));
    if (format_ != Format::Pprof && !events.empty()) keep_first_event(profile, events, filter);
    const analysis::Selection selection(profile, filter);
    if (selection.is_empty()) fail("{}", explain_empty_selection(profile, filter));
    if ((format_ == Format::Trace || format_ == Format::Firefox) &&
        !profile.events[events[0].events[0]].has_time) {
      fail("this format is a timeline, and the samples do not tell their time; record with -T");
    }
    out.is_file() ? progress_.stage("writing") : progress_.finish();
    const std::string title =
        inputs_.size() == 1 ? file_name(name_of(0)) : fmt::format("{} recordings", inputs_.size());
    write({selection, events, view_, title}, out);
    file.publish();
  }

  // Periods of different events cannot be added up. On a timeline, waits fill the gaps.
  void keep_first_event(const Profile& profile, std::vector<analysis::EventSet>& events,
                        analysis::Filter& filter) {
    const auto others = std::partition(events.begin() + 1, events.end(), [&](const auto& set) {
      return format_ == Format::Trace && profile.events[set.events[0]].is_waiting;
    });
    if (others != events.end()) {
      notes_.push_back(
          fmt::format("these are the samples of {}; --event chooses another, such as {}",
                      events[0].name, others->name));
    }
    events.erase(others, events.end());
    filter.events.clear();
    for (const auto& set : events) std::ranges::copy(set.events, std::back_inserter(filter.events));
  }

  void write(const exports::Source& source, Output& out) {
    if (format_ == Format::Pprof) return exports::write_pprof(source, out);
    if (format_ == Format::Firefox) return exports::write_firefox(source, out);
    if (format_ == Format::Speedscope) return exports::write_speedscope(source, out);
    if (format_ == Format::Svg) return exports::write_svg(source, out);
    const analysis::Timeline timeline = logs_.load(source.profile(), progress_);
    std::ranges::move(text::alignment_lines(timeline), std::back_inserter(notes_));
    if (const Time shortest = exports::write_trace(source, timeline, most_slices_, out);
        shortest > 0) {
      notes_.push_back(
          fmt::format("calls under {:.3f} ms show as time in their callers, to keep "
                      "within --max-slices {}; --time narrows the trace",
                      shortest / 1e6, most_slices_));
    }
  }

  RecordingList inputs_;
  FilterOptions filter_;
  TimelineInput logs_;
  std::optional<Format> format_;
  std::string path_;
  analysis::StackView view_;
  size_t most_slices_ = 1'000'000;
  Progress progress_;
  std::vector<std::string> notes_;
};

}  // namespace

CommandEntry export_command() {
  return {.name = "export",
          .summary = "Write recordings for pprof, Firefox, speedscope, Perfetto or SQL, or as SVG",
          .operands = Operands::Anywhere,
          .operand_usage = "[FILE...]",
          .make = make_command<ExportCommand>};
}

}  // namespace hotline::cli
