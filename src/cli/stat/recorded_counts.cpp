#include "cli/stat/recorded_counts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/output_rows.h"
#include "cli/stat/count_view.h"
#include "cli/stat/stat_output.h"
#include "ingest/counts/count_recording.h"

namespace hotline::cli {
namespace {

using events::AggregationMode;

constexpr size_t kSitesInPiece = 8192;

bool can_split(const events::CounterSet& set, AggregationMode mode) {
  return mode == AggregationMode::Global ||
         std::ranges::any_of(set.sites, [mode](events::Site site) {
           return (mode == AggregationMode::Thread ? site.task : site.cpu) >= 0;
         });
}

std::vector<events::ChosenMetric> choose_metrics(const StatOptions& options,
                                                 const events::CounterSet& set) {
  if (options.request.metrics.empty()) return {};
  const auto has_event = [&set](std::string_view name) {
    return std::ranges::any_of(set.counters, [name](const events::Counter& counter) {
      return events::same_name(counter.event.typed, name);
    });
  };
  const bool core_wide =
      set.sites[0].cpu >= 0 && options.counts.aggregation.mode != AggregationMode::Cpu;
  return events::choose_metrics(events::read_metric_tables(options.request.tables),
                                options.request.metrics,
                                {set.places, set.sites[0].cpu >= 0, core_wide, has_event});
}

void write_intervals(const ingest::CountRecording& counts, const CountView& view, Output& out) {
  const size_t rounds = kSitesInPiece / counts.set().sites.size() + 1;
  write_rows(out, counts.round_count(), rounds, [&](size_t number, size_t end, TextBuffer& text) {
    counts.read_intervals(number, end, [&](events::Round round) {
      view.write_interval(std::move(round), number++, text);
    });
  });
}

}  // namespace

void report_counts(StatOptions& options, const perfdata::Recording& recording) {
  options.settle_showing();
  const ingest::CountRecording counts(recording);
  const events::CounterSet& set = counts.set();
  StatOutput output(options);
  options.counts.aggregation = options.aggregation.value_or(counts.aggregation());
  if (!can_split(set, options.counts.aggregation.mode)) {
    output.tell(set.sites[0].cpu < 0
                    ? "these counts followed tasks, not CPUs, so they are shown as one sum"
                    : "these counts are of CPUs, not of tasks, so they are shown as one sum");
    options.counts.aggregation = {};
  }
  options.counts.scale = options.scale.value_or(counts.scales());
  const CountView view(set, choose_metrics(options, set), options);
  if (options.quiet) return;
  if (counts.has_intervals()) write_intervals(counts, view, output.text());
  if (!counts.has_intervals() || options.summary) {
    const std::string subject =
        fmt::format("'{}'", fmt::join(recording.features().command_line, " "));
    view.write_totals(view.counts.sum(counts.totals_at(counts.round_count() - 1)),
                      {.subject = subject, .after_intervals = counts.has_intervals()},
                      output.text());
  }
  output.text().flush();
  output.explain_gaps(set);
}

}  // namespace hotline::cli
