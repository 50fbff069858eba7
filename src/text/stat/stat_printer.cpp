#include "text/stat/stat_printer.h"

#include <algorithm>
#include <cmath>

#include "base/printable.h"
#include "profile/ids.h"
#include "profile/seconds.h"

namespace hotline::text {
namespace {

constexpr size_t kIntervalsForEachHeading = 25;
constexpr double kLongestBar = 20;

void write_each_run(const analysis::Repeats& repeats, int decimals, TextBuffer& out) {
  const double mean = in_seconds(repeats.nanos().mean());
  out.format("{:10}# Table of individual measurements:\n", "");
  for (const uint64_t nanos : repeats.durations()) {
    const double time = in_seconds(nanos);
    out.format(" {:17.{}f} ({:+.{}f}) ", time, decimals, time - mean, decimals);
    const double share = mean > 0 ? std::min(1.0, std::abs(time - mean) / mean) : 0;
    out.repeat('#', 1 + static_cast<size_t>(share * kLongestBar));
    out.put('\n');
  }
  out.format("\n{:10}# Final result:\n", "");
}

void write_repeated_times(const analysis::Repeats& repeats, bool each_run, TextBuffer& out) {
  const analysis::RunningMean& nanos = repeats.nanos();
  const double error = in_seconds(*nanos.standard_error());
  // Three significant digits of the error.
  const int decimals = static_cast<int>(std::clamp(std::ceil(-std::log10(error)) + 2, 2.0, 9.0));
  if (each_run) write_each_run(repeats, decimals, out);
  out.format(" {:17.{}f} +- {:.{}f} seconds time elapsed  ( +-{:6.2f}% )\n",
             in_seconds(nanos.mean()), decimals, error, decimals, *nanos.percent_error());
}

void write_time(uint64_t nanos, std::string_view what, TextBuffer& out) {
  put_timestamp(out, nanos, true, 8);
  out.format(" seconds {}\n", what);
}

}  // namespace

StatPrinter::StatPrinter(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
                         const StatStyle& style)
    : style_(style), start_(counts, style) {
  if (style.metric_only) {
    metric_lines_.emplace(counts, metrics, start_, style);
  } else {
    count_lines_.emplace(counts, metrics, start_, style);
  }
}

void StatPrinter::write_lines(const analysis::Figures& figures, std::string_view opening,
                              TextBuffer& out) const {
  count_lines_ ? count_lines_->write(figures, opening, out)
               : metric_lines_->write(figures, opening, out);
}

void StatPrinter::write_interval(const analysis::Figures& figures, size_t number,
                                 TextBuffer& out) const {
  const bool for_people = style_.format == Format::Text;
  if (for_people && style_.clear_screen) out.put("\033[H\033[2J");
  const bool has_heading = for_people
                               ? style_.clear_screen || number % kIntervalsForEachHeading == 0
                               : style_.format == Format::Csv && metric_lines_ && number == 0;
  if (has_heading) {
    out.put(start_.heading(true));
    out.put(count_lines_ ? count_lines_->heading() : metric_lines_->heading());
  }
  write_lines(figures, start_.at_time(figures.time), out);
}

void StatPrinter::write_totals(const analysis::Figures& figures, const TotalsFrame& frame,
                               TextBuffer& out) const {
  const bool for_people = style_.format == Format::Text;
  const uint64_t runs = frame.repeats != nullptr ? frame.repeats->nanos().count() : 1;
  if (for_people) {
    out.format("\n Performance counter stats for {}{}:\n\n", printable(frame.subject),
               runs > 1 ? fmt::format(" ({} runs)", runs) : "");
  }
  if (metric_lines_ && (for_people || (style_.format == Format::Csv && !frame.after_intervals))) {
    out.put(start_.heading(false));
    out.put(metric_lines_->heading());
  }
  write_lines(figures, start_.of_totals(frame.after_intervals), out);
  if (!for_people) return;
  if (!figures.rows.empty()) out.put('\n');
  if (runs > 1) {
    write_repeated_times(*frame.repeats, style_.lists_each_run, out);
  } else {
    write_time(figures.duration, "time elapsed", out);
  }
  out.put('\n');
  if (!frame.workload || runs > 1) return;
  write_time(frame.workload->user_nanos, "user", out);
  write_time(frame.workload->system_nanos, "sys", out);
  out.put("\n\n");
}

}  // namespace hotline::text
