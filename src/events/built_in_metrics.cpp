#include <array>
#include <string_view>

#include "events/metric_tables.h"

namespace hotline::events {
namespace {

struct Row {
  std::string_view name;
  std::string_view groups;
  std::string_view expression;
  std::string_view unit;
  std::string_view description;
};

// Intel cores since Ice Lake, and its small cores, sort every issue slot into four classes. Earlier
// ones give the terms from which the classes follow.
constexpr auto kRows = std::to_array<Row>({
    {"cpus_utilized", "Basic", R"(task\-clock / 1000 / duration_time)", "", "Busy CPUs"},
    {"switches_per_second", "Basic", R"(context\-switches / duration_time)", "",
     "Context switches for each second that passed"},
    {"faults_per_second", "Basic", R"(page\-faults / duration_time)", "",
     "Page faults for each second that passed"},
    {"ipc", "Pipeline", "instructions / cycles", "", "Instructions for each cycle"},
    {"cpi", "Pipeline", "cycles / instructions", "", "Cycles for each instruction"},
    {"frequency", "Pipeline", R"(cycles / task\-clock / 1e6)", "GHz", "Cycles over CPU time"},
    {"branch_miss_rate", "Branch", R"(100 * branch\-misses / branches)", "%",
     "Branches that were mispredicted"},
    {"branch_mpki", "Branch", R"(1000 * branch\-misses / instructions)", "",
     "Mispredictions for each 1,000 instructions"},
    {"cache_miss_rate", "Cache", R"(100 * cache\-misses / cache\-references)", "%",
     "References that missed the cache"},
    {"l1d_miss_rate", "Cache", R"(100 * L1\-dcache\-load\-misses / L1\-dcache\-loads)", "%",
     "Loads that missed the first data cache"},
    {"llc_miss_rate", "Cache", R"(100 * LLC\-load\-misses / LLC\-loads)", "%",
     "Loads that missed the last cache, of those that reached it"},
    {"dtlb_miss_rate", "TLB", R"(100 * dTLB\-load\-misses / dTLB\-loads)", "%",
     "Loads that missed the data TLB"},
    {"itlb_mpki", "TLB", R"(1000 * iTLB\-load\-misses / instructions)", "",
     "Instruction TLB misses for each 1,000 instructions"},
    {"package_power", "Power", R"(power@energy\-pkg@ / duration_time)", "W",
     "Power that the processor packages draw"},

    {"classified_slots", "",
     R"(topdown\-retiring + topdown\-bad\-spec + topdown\-fe\-bound + topdown\-be\-bound)", "",
     "Issue slots"},
    {"retiring", "TopdownL1",
     R"(100 * (topdown\-retiring / classified_slots if has_event(topdown\-retiring) else )"
     R"(topdown\-slots\-retired / topdown\-total\-slots))",
     "%", "Slots that did useful work"},
    {"bad_speculation", "TopdownL1",
     R"(100 * (topdown\-bad\-spec / classified_slots if has_event(topdown\-retiring) else )"
     R"((topdown\-slots\-issued - topdown\-slots\-retired + topdown\-recovery\-bubbles) / )"
     R"(topdown\-total\-slots))",
     "%", "Slots lost to wrong guesses"},
    {"frontend_bound", "TopdownL1",
     R"(100 * (topdown\-fe\-bound / classified_slots if has_event(topdown\-retiring) else )"
     R"(topdown\-fetch\-bubbles / topdown\-total\-slots))",
     "%", "Slots for which no instruction had been fetched"},
    {"backend_bound", "TopdownL1", "100 - retiring - bad_speculation - frontend_bound", "%",
     "Slots that waited for data or an execution unit"},
    {"heavy_operations", "TopdownL2", R"(100 * topdown\-heavy\-ops / classified_slots)", "%",
     "Retiring: instructions of several operations"},
    {"light_operations", "TopdownL2", "max(0, retiring - heavy_operations)", "%",
     "Retiring: the rest"},
    {"branch_mispredicts", "TopdownL2", R"(100 * topdown\-br\-mispredict / classified_slots)", "%",
     "Bad speculation: branches"},
    {"machine_clears", "TopdownL2", "max(0, bad_speculation - branch_mispredicts)", "%",
     "Bad speculation: the rest"},
    {"fetch_latency", "TopdownL2", R"(100 * topdown\-fetch\-lat / classified_slots)", "%",
     "Front end: nothing was delivered"},
    {"fetch_bandwidth", "TopdownL2", "max(0, frontend_bound - fetch_latency)", "%",
     "Front end: too little was delivered"},
    {"memory_bound", "TopdownL2", R"(100 * topdown\-mem\-bound / classified_slots)", "%",
     "Back end: memory"},
    {"core_bound", "TopdownL2", "max(0, backend_bound - memory_bound)", "%", "Back end: the rest"},
});

}  // namespace

std::vector<MetricDefinition> built_in_metrics() {
  std::vector<MetricDefinition> metrics;
  metrics.reserve(kRows.size());
  for (const Row& row : kRows) {
    metrics.push_back({std::string(row.name), std::string(row.groups), std::string(row.expression),
                       std::string(row.unit), std::string(row.description)});
  }
  return metrics;
}

}  // namespace hotline::events
