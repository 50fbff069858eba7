#include "cli/browser/browse.h"

#include <cstdlib>

#include "base/output.h"
#include "text/report/labels.h"
#include "text/verdict.h"
#include "tui/browser.h"

namespace hotline::cli {
namespace {

using analysis::Key;

tui::Wording wording_of(const text::LabelStyle& style) {
  const auto title = [style](Key key) {
    constexpr std::pair<Key, std::string_view> kShorter[] = {{Key::Function, "Function"},
                                                             {Key::Module, "Module"},
                                                             {Key::Process, "Process"},
                                                             {Key::Thread, "Thread"},
                                                             {Key::FromFunction, "Source"},
                                                             {Key::ToFunction, "Target"},
                                                             {Key::FromModule, "Source module"},
                                                             {Key::ToModule, "Target module"},
                                                             {Key::Cycles, "Cycles"},
                                                             {Key::Mispredicted, "Mispredicted"}};
    for (const auto& [own, shorter] : kShorter) {
      if (own == key) return std::string(shorter);
    }
    return std::string(trim(text::key_title(key, style)));
  };
  const auto label = [style](Key key, const Profile& profile, const analysis::ReportRow& row) {
    TextBuffer out;
    text::put_label(out, key, profile, row, style);
    return std::string(out.view());
  };
  const auto name = [style](const Function& function) {
    return std::string(text::function_name(function, style));
  };
  return {title, label, name, text::put_ipc, text::put_mean_cycles};
}

std::shared_ptr<tui::Snapshot> snapshot_of_file(RecordingInput& input, Profile profile,
                                                const analysis::Filter& filter) {
  // The input outlives the browser.
  const std::shared_ptr<symbols::Binaries> binaries(std::shared_ptr<void>(), &input.binaries());
  return snapshot_of(std::move(profile), binaries, filter.events);
}

// The first screen needs no stacks, inlines or branches, so those are loaded behind it.
void load_rest_later(RecordingInput& input, tui::Snapshot& first, const ingest::LoadOptions& loaded,
                     const ingest::LoadOptions& all, tui::Settings& settings) {
  const auto lacks = [&](const Event& event) {
    return (event.has_stacks && !loaded.stacks) ||
           (event.branches != BranchFilter::None && all.branches && !loaded.branches);
  };
  first.is_partial = std::ranges::any_of(first.profile.events, lacks);
  if (!first.is_partial) return;
  ingest::LoadOptions rest = all;
  rest.inlines &= std::ranges::any_of(first.profile.events, &Event::has_stacks);
  settings.next = [&input, rest, filter = settings.filter,
                   is_done = std::make_shared<bool>()]() -> std::optional<tui::SnapshotPointer> {
    if (std::exchange(*is_done, true)) return std::nullopt;
    return snapshot_of_file(input, input.load_again(rest), filter);
  };
}

}  // namespace

void run_browser(tui::Shell& shell) {
  shell.run();
  std::_Exit(0);
}

bool report_opens_browser(const ScreenChoice& screen, const ReportPlan& plan) {
  // The browser opens paths one level at a time; of -g it obeys only the direction.
  const text::GraphStyle& graph = plan.style.graph;
  const bool shapes_graphs = graph.mode != text::GraphMode::Graph || graph.limit != UINT32_MAX ||
                             graph.value != text::GraphValue::Percent;
  const bool nests_branches = plan.branches == BranchView::Entries && plan.query.is_hierarchy;
  return screen.opens_browser(fmt::format(
      "--stdio --format --fields --quiet --field-separator --column-widths --header --header-only "
      "--show-info --stats --gpu-idle --total-cycles --branch-history {} {}",
      shapes_graphs ? "--call-graph" : "", nests_branches ? "--hierarchy" : ""));
}

tui::Settings settings_of(const ReportPlan& plan, const ScreenChoice& screen) {
  tui::Settings settings{
      .query = plan.query, .view = plan.view, .wording = wording_of(plan.style.labels)};
  if (plan.query.order == analysis::ReportQuery{}.order) settings.query.order.clear();
  settings.counts_branches = plan.branches == BranchView::Entries;
  if (plan.branches != BranchView::Off) {
    settings.branch_keys =
        settings.counts_branches ? plan.query.grouping.keys : usual_keys(BranchView::Entries);
  }
  settings.ranks_by_total = screen.was_given("--children") && plan.query.totals;
  settings.shows_totals = plan.query.totals || !screen.was_given("--no-children");
  if (plan.asked_direction) settings.direction = *plan.asked_direction;
  settings.shows_samples = screen.was_given("--show-nr-samples");
  settings.shows_period = screen.was_given("--show-total-period");
  return settings;
}

std::shared_ptr<tui::Snapshot> snapshot_of(Profile profile,
                                           std::shared_ptr<symbols::Binaries> binaries,
                                           const std::vector<EventId>& events) {
  auto snapshot =
      std::make_shared<tui::Snapshot>(tui::Snapshot{std::move(profile), std::move(binaries)});
  snapshot->events =
      analysis::event_sets(analysis::Selection(snapshot->profile, {.events = events}));
  // Warnings that were printed lie behind the browser's screen.
  snapshot->verdict = snapshot->profile.diagnostics.warnings;
  std::ranges::move(text::verdict_lines(snapshot->profile), std::back_inserter(snapshot->verdict));
  return snapshot;
}

void browse_report(RecordingList& inputs, const FilterOptions& filters, const ReportPlan& plan,
                   const ScreenChoice& screen, Progress& progress) {
  const ingest::LoadOptions all{.stacks = true,
                                .inlines = plan.view.inlines,
                                .source_lines = plan.load.source_lines,
                                .branches = plan.branches != BranchView::Off && inputs.size() == 1};
  const bool loads_once =
      inputs.size() > 1 || inputs[0].is_text() || plan.branches == BranchView::Entries;
  const ingest::LoadOptions quick =
      loads_once ? all : ingest::LoadOptions{.source_lines = all.source_lines};
  Profile profile =
      inputs.size() > 1 ? inputs.load_merged(all, progress) : inputs[0].load(quick, progress);
  RecordingInput& input = inputs[0];
  tui::Settings settings = settings_of(plan, screen);
  settings.filter = filters.filter(profile);
  settings.annotation.source_search.symfs = input.symfs();
  const auto first = snapshot_of_file(input, std::move(profile), settings.filter);
  if (inputs.size() > 1) {
    first->verdict = first->profile.diagnostics.warnings;
    std::ranges::copy(inputs.verdict(), std::back_inserter(first->verdict));
  }
  progress.finish();
  if (analysis::Selection(first->profile, settings.filter).is_empty()) {
    return tell_user(explain_empty_selection(first->profile, settings.filter));
  }
  load_rest_later(input, *first, quick, all, settings);
  tui::Browser browser(first, std::move(settings));
  run_browser(browser.shell());
}

void browse_annotation(RecordingInput& input, Profile profile, AnnotationStart start) {
  const text::AnnotationStyle& style = start.style;
  tui::Settings settings{.filter = std::move(start.filter),
                         .annotation = std::move(start.options),
                         .listing = {static_cast<tui::SampleFigure>(style.figure), style.share,
                                     style.shows_source, style.shows_cycle_range},
                         .wording = wording_of({})};
  settings.annotation.source_lines = settings.annotation.source_text = true;
  const auto first = snapshot_of_file(input, std::move(profile), settings.filter);
  load_rest_later(input, *first, {.stacks = input.is_text(), .branches = true},
                  {.stacks = true, .inlines = true, .branches = true}, settings);
  tui::Browser browser(first, std::move(settings));
  browser.annotate(start.function, style.inlined);
  run_browser(browser.shell());
}

}  // namespace hotline::cli
