// Starts the browser for a command, with the text output's wording.
#pragma once

#include <memory>
#include <string>

#include "analysis/annotation/annotator.h"
#include "cli/browser/screen_choice.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_list.h"
#include "cli/report/report_options.h"
#include "text/annotation/style.h"

namespace hotline::tui {
class Shell;
struct Settings;
struct Snapshot;
}  // namespace hotline::tui

namespace hotline::cli {

// Ends the process once the user quits, since work that nobody waits for may still be running.
[[noreturn]] void run_browser(tui::Shell& shell);

// Whether the browser can show what the flags ask for, and there is a terminal for it.
bool report_opens_browser(const ScreenChoice& screen, const ReportPlan& plan);

// Returns only if no sample is selected, after saying why.
void browse_report(RecordingList& inputs, const FilterOptions& filters, const ReportPlan& plan,
                   const ScreenChoice& screen, Progress& progress);

struct AnnotationStart {
  FunctionId function;
  analysis::Filter filter;
  analysis::AnnotationOptions options;
  text::AnnotationStyle style;
};
// `profile` was loaded with branches and without stacks.
[[noreturn]] void browse_annotation(RecordingInput& input, Profile profile, AnnotationStart start);

// The parts that `top` shares.
tui::Settings settings_of(const ReportPlan& plan, const ScreenChoice& screen);
std::shared_ptr<tui::Snapshot> snapshot_of(Profile profile,
                                           std::shared_ptr<symbols::Binaries> binaries,
                                           const std::vector<EventId>& events = {});

}  // namespace hotline::cli
