#include "gpu/summary.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace hotline::gpu {
namespace {

SeriesSummary summarize_one(const Series& series, Time begin, Time end, size_t plot_width) {
  const auto [lowest, highest] = std::ranges::minmax(series.readings, {}, &Reading::value);
  SeriesSummary summary{&series, lowest.value, highest.value};
  const double mean = mean_between(series.readings, begin, end).value_or(lowest.value);
  summary.mean = std::clamp(mean, summary.min, summary.max);  // Against rounding.
  const double top = std::max(summary.max, series.unit == "%" ? 100.0 : 0.0);
  const auto edge = [&](size_t part) -> Time {
    return begin + __uint128_t{end - begin} * part / plot_width;
  };
  for (size_t part = 0; part < plot_width; ++part) {
    std::optional<double> height = mean_between(series.readings, edge(part), edge(part + 1));
    if (height) height = top > 0 ? std::clamp(*height / top, 0.0, 1.0) : 0;
    summary.plot.push_back(height);
  }
  return summary;
}

}  // namespace

std::optional<double> mean_between(std::span<const Reading> readings, Time begin, Time end) {
  double sum = 0;
  Time covered = 0;
  for (auto reading = std::ranges::upper_bound(readings, begin, {}, &Reading::end);
       reading != readings.end() && reading->begin < end; ++reading) {
    const Time length = std::min(reading->end, end) - std::max(reading->begin, begin);
    sum += reading->value * static_cast<double>(length);
    covered += length;
  }
  if (covered == 0) return std::nullopt;
  return sum / static_cast<double>(covered);
}

Summary summarize(std::span<const Series> series, size_t plot_width) {
  Time begin = UINT64_MAX;
  Time end = 0;
  std::map<std::string_view, size_t> device_order;
  for (const Series& one : series) {
    if (one.readings.empty()) continue;
    begin = std::min(begin, one.readings.front().begin);
    end = std::max(end, one.readings.back().end);
    device_order.emplace(one.device, device_order.size());
  }
  Summary summary{.duration = end - std::min(begin, end)};
  for (const Series& one : series) {
    if (!one.readings.empty()) summary.series.push_back(summarize_one(one, begin, end, plot_width));
  }
  std::ranges::stable_sort(summary.series, {}, [&](const SeriesSummary& one) {
    return std::tuple(device_order.at(one.series->device), one.series->pid);
  });
  return summary;
}

}  // namespace hotline::gpu
