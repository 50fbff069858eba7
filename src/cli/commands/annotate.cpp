#include "analysis/annotation/choice.h"
#include "analysis/annotation/lookup.h"
#include "cli/browser/browse.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_input.h"
#include "text/annotation/writer.h"

namespace hotline::cli {
namespace {

using text::Format;
using text::SampleFigure;

class Annotate final : public Command {
 public:
  OptionTable options() override {
    return screen_.watch(input_.options() + filters_.options() + content_options() +
                         layout_options());
  }

  int run(std::span<const std::string> operands) override {
    if (operands.size() + (symbol_ ? 1 : 0) > 1) {
      fail_usage("annotate takes one function; list several with -S");
    }
    if (!operands.empty()) symbol_ = operands[0];

    if (options_.source_search.prefix_strip != 0 && options_.source_search.prefix.empty()) {
      fail_usage("--prefix-strip needs --prefix");
    }
    options_.source_search.symfs = input_.symfs();
    options_.source_text = style_.shows_source;
    options_.source_lines =
        style_.shows_source || style_.shows_hot_lines || format_ != Format::Text;

    const bool browses =
        screen_.opens_browser("--stdio --stdio2 --format --print-line --full-paths");
    const std::string sought = browses || filters_.names_modules() ? "" : symbol_.value_or("");
    Profile profile = input_.load({.branches = true, .sought_code = sought}, progress_);
    progress_.stage("annotating");
    const analysis::Filter filter = filters_.filter(profile);
    if (profile.samples.size() > 0) narrow(profile, filter);
    if (browses && profile.samples.size() > 0) browse(std::move(profile), filter);
    show(analysis::Selection(profile, filter.in_any_code()));
    return 0;
  }

 private:
  OptionTable content_options() {
    using disasm::Syntax;
    return {
        {"-s, --symbol NAME", "The function to show (default: all, hottest first)",
         store_text(symbol_)},
        {"--percent-limit PERCENT", "Leave out functions below this share",
         [this](std::string_view value) { min_percent_ = percent_value(value); }},
        {"--group", "Show all events side by side", set(is_grouped_)},
        {"-M, --disassembler-style STYLE", "att or intel",
         store_choice(options_.syntax, {{"att", Syntax::Att}, {"intel", Syntax::Intel}})},
        {"--source", "Show source lines between the instructions (default)",
         set(style_.shows_source)},
        {"--no-source", "Show instructions only", set(style_.shows_source, false)},
        {"--prefix DIR", "Look for source files under this folder",
         store_text(options_.source_search.prefix)},
        {"--prefix-strip N", "With --prefix: first drop this many folders of each path",
         store_number(options_.source_search.prefix_strip)},
        {"--demangle", "Demangle names (always so)", already_so()},
        {"--skip-missing", "Pass over code that cannot be read (always so)", already_so()},
        {"--skip-empty", "Pass over events without samples (always so)", already_so()},
        {"-q, --quiet", "Do not list the code that was passed over", set(is_quiet_)},
    };
  }

  OptionTable layout_options() {
    return {
        {"--stdio", "Plain text, also on a terminal", set(style_.marks_jumps, false)},
        {"--stdio2", "Text with marks at jumps and their targets", set(style_.marks_jumps)},
        format_option(format_),
        {"-l, --print-line", "Sum up by source line first", set(style_.shows_hot_lines)},
        {"-P, --full-paths", "Show files with their folders", set(style_.full_paths)},
        {"-n, --show-nr-samples", "Show samples in place of percent",
         set(style_.figure, SampleFigure::Samples)},
        {"--show-total-period", "Show periods in place of percent",
         set(style_.figure, SampleFigure::Period)},
        {"--percent-type TYPE", "local-period (default), local-hits, global-period or global-hits",
         store_choice(style_.share, {{"local-period", {false, false}},
                                     {"local-hits", {false, true}},
                                     {"global-period", {true, false}},
                                     {"global-hits", {true, true}}})},
        {"--cycle-range", "Add each branch's least and most cycles", set(style_.shows_cycle_range)},
    };
  }

  // Names choose functions rather than samples: a function's branches lie in any sample's records.
  void narrow(const Profile& profile, const analysis::Filter& filter) {
    if (symbol_) {
      if (!filter.symbols.empty())
        fail_usage("name one function, or list several with -S, not both");
      auto found = analysis::find_functions(profile, input_.binaries(), *symbol_, filter.dsos);
      options_.only = std::move(found.functions);
      style_.inlined = std::move(found.inlined);
      options_.source_lines |= !style_.inlined.empty();
    } else if (!filter.dsos.empty() || !filter.symbols.empty()) {
      options_.only = analysis::functions_in_focus(profile, filter);
      if (options_.only.empty()) fail("{}", explain_empty_selection(profile, filter));
    }
    empty_reason_ = explain_empty_selection(profile, filter);
  }

  [[noreturn]] void browse(Profile profile, const analysis::Filter& filter) {
    const analysis::Selection selection(profile, filter.in_any_code());
    auto listings = analysis::events_by_listing(selection, true);
    if (listings.empty()) explain_nothing(profile, {});
    const analysis::Annotator annotator(selection, std::move(listings[0]), input_.binaries(),
                                        options_);
    const auto choice =
        analysis::choose_functions(profile, annotator, {options_.only, min_percent_});
    if (choice.shown.empty()) explain_nothing(profile, choice.skipped);
    progress_.finish();
    browse_annotation(input_, std::move(profile), {choice.shown[0], filter, options_, style_});
  }

  void show(const analysis::Selection& selection) {
    const Profile& profile = selection.profile();
    const bool is_text = format_ == Format::Text;
    auto listings = analysis::events_by_listing(selection, is_grouped_ || !is_text);
    if (listings.empty()) listings.emplace_back();
    Output out = Output::standard();
    std::vector<analysis::SkippedCode> skipped;
    bool has_shown = false;
    for (std::vector<analysis::EventSet>& events : listings) {
      const analysis::Annotator annotator(selection, std::move(events), input_.binaries(),
                                          options_);
      const auto choice =
          analysis::choose_functions(profile, annotator, {options_.only, min_percent_, has_shown});
      if (skipped.empty()) skipped = choice.skipped;
      if (choice.shown.empty() && profile.samples.size() > 0) continue;
      has_shown = true;
      if (out.is_terminal()) progress_.finish();
      text::write_annotations(out, profile, annotator, choice.shown, format_, style_);
    }
    progress_.finish();
    out.finish();
    if (!has_shown) explain_nothing(profile, skipped);
    if (profile.samples.size() == 0) tell_user(explain_empty_selection(profile, {}));
    if (!is_quiet_) tell_skipped(profile, skipped);
  }

  [[noreturn]] void explain_nothing(const Profile& profile,
                                    std::span<const analysis::SkippedCode> skipped) const {
    if (!skipped.empty()) {
      fail("cannot annotate {}: {}", profile.functions[skipped[0].hottest].name,
           skipped[0].problem);
    }
    if (min_percent_ > 0) fail("no function reaches --percent-limit {}", min_percent_);
    if (symbol_) fail("no sample was taken in {}", *symbol_);
    fail("{}", empty_reason_);
  }

  static void tell_skipped(const Profile& profile, std::span<const analysis::SkippedCode> skipped) {
    for (const auto& [hottest, problem, percent] : skipped) {
      const Module& module = profile.modules[profile.functions[hottest].module];
      const std::string share = percent < 0.01 ? "under 0.01" : fmt::format("{:.2f}", percent);
      tell_user(fmt::format("passed over {}% in {}: {}", share, module.name, problem));
    }
  }

  RecordingInput input_;
  FilterOptions filters_;
  ScreenChoice screen_;
  Progress progress_;
  analysis::AnnotationOptions options_;
  text::AnnotationStyle style_;
  Format format_ = Format::Text;
  std::optional<std::string> symbol_;
  std::string empty_reason_;
  double min_percent_ = 0;
  bool is_grouped_ = false;
  bool is_quiet_ = false;
};

}  // namespace

CommandEntry annotate_command() {
  return {"annotate", "Show a function's source and assembly, with time, IPC and cycles",
          Operands::Anywhere, "[SYMBOL]", make_command<Annotate>};
}

}  // namespace hotline::cli
