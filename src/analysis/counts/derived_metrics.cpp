#include "analysis/counts/derived_metrics.h"

#include <array>

#include "events/generic_events.h"

namespace hotline::analysis {
namespace {

using enum MetricStyle;

struct Rule {
  std::string_view event;
  DerivedMetric metric;
};

constexpr DerivedMetric kUtilized{"CPUs utilized", Fine, "this / 1e9 / duration_time"};
constexpr DerivedMetric kRate{"/sec", Rate, "this * 1e9 / clock", true};

constexpr auto kRules = std::to_array<Rule>({
    {"task-clock", kUtilized},
    {"cpu-clock", kUtilized},
    {"cycles", {"GHz", Fine, "this / clock"}},
    {"instructions", {"insn per cycle", Ratio, "this / cycles"}},
    {"instructions",
     {"stalled cycles per insn", Ratio,
      R"(max(stalled\-cycles\-frontend, stalled\-cycles\-backend) / this)", true}},
    {"branch-misses", {"of all branches", Percent, "100 * this / branches"}},
    {"cache-misses", {"of all cache refs", Percent, R"(100 * this / cache\-references)"}},
    {"stalled-cycles-frontend", {"frontend cycles idle", Percent, "100 * this / cycles"}},
    {"stalled-cycles-backend", {"backend cycles idle", Percent, "100 * this / cycles"}},
    {"L1-dcache-load-misses",
     {"of all L1-dcache accesses", Percent, R"(100 * this / L1\-dcache\-loads)"}},
    {"L1-icache-load-misses",
     {"of all L1-icache accesses", Percent, R"(100 * this / L1\-icache\-loads)"}},
    {"LLC-load-misses", {"of all LL-cache accesses", Percent, R"(100 * this / LLC\-loads)"}},
    {"dTLB-load-misses", {"of all dTLB cache accesses", Percent, R"(100 * this / dTLB\-loads)"}},
    {"iTLB-load-misses", {"of all iTLB cache accesses", Percent, R"(100 * this / iTLB\-loads)"}},
});

}  // namespace

std::vector<DerivedMetric> derived_metrics_of(const events::EventSpec& event) {
  std::vector<DerivedMetric> metrics;
  const std::string name = events::generic_name(event.attr).value_or("");
  for (const Rule& rule : kRules) {
    if (rule.event == name) metrics.push_back(rule.metric);
  }
  // Joules or bytes for each second of CPU time would mean nothing.
  if (metrics.empty() && event.unit.empty() && event.scale == 1 && !event.is_uncore)
    metrics.push_back(kRate);
  return metrics;
}

}  // namespace hotline::analysis
