// The path from a round of raw counts to its text, the same for live counts and recorded ones.
#pragma once

#include <span>

#include "analysis/counts/count_table.h"
#include "analysis/counts/metric_table.h"
#include "base/error.h"
#include "cli/stat/stat_options.h"
#include "text/stat/stat_printer.h"

namespace hotline::cli {

struct CountView {
  CountView(const events::CounterSet& set, std::span<const events::ChosenMetric> chosen,
            const StatOptions& options)
      : counts(set, options.counts),
        metrics(counts, chosen),
        printer(counts, metrics, options.style) {
    if (options.style.metric_only && metrics.columns().empty()) {
      fail_usage("--metric-only: no metric follows from these events; add task-clock, or use -M");
    }
  }
  CountView(const CountView&) = delete;
  CountView& operator=(const CountView&) = delete;

  void write_interval(events::Round round, size_t number, TextBuffer& out) const {
    analysis::Figures figures = counts.sum(std::move(round));
    metrics.complete(figures);
    printer.write_interval(figures, number, out);
  }

  void write_totals(analysis::Figures figures, const text::TotalsFrame& frame,
                    TextBuffer& out) const {
    metrics.complete(figures);
    printer.write_totals(figures, frame, out);
  }

  analysis::CountTable counts;
  analysis::MetricTable metrics;
  text::StatPrinter printer;
};

}  // namespace hotline::cli
