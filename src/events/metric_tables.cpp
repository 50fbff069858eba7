#include "events/metric_tables.h"

#include <absl/strings/ascii.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "base/words.h"

namespace hotline::events {
namespace {

using Json = nlohmann::json;
using Pair = std::pair<std::string_view, std::string_view>;

constexpr auto kTermOfField = std::to_array<Pair>({
    {"UMask", "umask"},
    {"CounterMask", "cmask"},
    {"Invert", "inv"},
    {"EdgeDetect", "edge"},
    {"AnyThread", "any"},
    {"PortMask", "ch_mask"},
    {"FCMask", "fc_mask"},
    {"ConfigCode", "config"},
    {"RdWrMask", "rdwrmask"},
    {"EnAllCores", "enallcores"},
    {"EnAllSlices", "enallslices"},
    {"SliceId", "sliceid"},
    {"ThreadMask", "threadmask"},
});
constexpr auto kTermOfRegister = std::to_array<Pair>({
    {"0x1a6", "offcore_rsp"},
    {"0x1a7", "offcore_rsp"},
    {"0x3f6", "ldlat"},
    {"0x3f7", "frontend"},
});
// Units whose PMU is not simply their name in lower case.
constexpr auto kPmuOfUnit = std::to_array<Pair>({
    {"cpu", ""},
    {"cbo", "cbox"},
    {"sbo", "sbox"},
    {"qpi ll", "qpi"},
    {"upi ll", "upi"},
    {"imph-u", "arb"},
    {"l3pmc", "amd_l3"},
    {"dfpmc", "amd_df"},
    {"umcpmc", "amd_umc"},
});
// Intel's tables give its fixed counters codes that the kernel does not take.
constexpr auto kFixedEvents = std::to_array<Pair>({
    {"inst_retired.any", "event=0xc0"},
    {"cpu_clk_unhalted.thread", "event=0x3c"},
    {"cpu_clk_unhalted.core", "event=0x3c"},
    {"cpu_clk_unhalted.thread_any", "event=0x3c,any=1"},
});

std::optional<std::string> look_up(std::span<const Pair> table, const std::string& key) {
  const auto found = std::ranges::find(table, absl::AsciiStrToLower(key), &Pair::first);
  return found == table.end() ? std::nullopt : std::optional<std::string>(found->second);
}

std::string field(const Json& entry, std::string_view key) {
  const auto found = entry.find(key);
  if (found == entry.end() || found->is_null()) return "";
  return found->is_string() ? std::string(trim(found->get<std::string>())) : found->dump();
}

// Some fields list a value for each of several counters.
std::string first_value(const Json& entry, std::string_view key) {
  const std::string text = field(entry, key);
  return text.substr(0, text.find(','));
}

uint64_t number_field(const Json& entry, std::string_view key) {
  const std::string text = first_value(entry, key);
  const auto number = text.empty() ? 0 : host::parse_term_value(text);
  if (!number) fail("{} of {} is not a number: '{}'", key, field(entry, "EventName"), text);
  return *number;
}

// "100%" or "6.1e-5MiB"
void read_scale_unit(const Json& entry, double& scale, std::string& unit) {
  const std::string text = field(entry, "ScaleUnit");
  unit = trim(std::from_chars(text.data(), text.data() + text.size(), scale).ptr);
}

std::string pmu_of(const Json& entry) {
  const std::string unit = field(entry, "Unit");
  return look_up(kPmuOfUnit, unit).value_or(absl::AsciiStrToLower(unit));
}

std::string terms_of(const Json& entry) {
  if (auto fixed = look_up(kFixedEvents, field(entry, "EventName"))) return *fixed;
  std::string terms = field(entry, "Filter");
  const auto add = [&terms](std::string_view term, uint64_t value) {
    if (value != 0) terms += fmt::format(",{}={:#x}", term, value);
  };
  add("event", number_field(entry, "EventCode") | number_field(entry, "ExtSel") << 8);
  for (const auto& [key, term] : kTermOfField) add(term, number_field(entry, key));
  if (const auto term = look_up(kTermOfRegister, first_value(entry, "MSRIndex"))) {
    add(*term, number_field(entry, "MSRValue"));
  }
  return terms;
}

void add_entry(const Json& entry, MetricTables& tables) {
  if (entry.contains("MetricName") && entry.contains("MetricExpr")) {
    MetricDefinition& metric = tables.metrics.emplace_back(
        MetricDefinition{.name = field(entry, "MetricName"),
                         .groups = field(entry, "MetricGroup"),
                         .expression = field(entry, "MetricExpr"),
                         .description = field(entry, "BriefDescription"),
                         .pmu = pmu_of(entry),
                         .takes_units = false,
                         .may_group = field(entry, "MetricConstraint").empty()});
    read_scale_unit(entry, metric.scale, metric.unit);
  } else if (entry.contains("EventName")) {
    NamedEvent& named = tables.events.emplace_back(NamedEvent{
        field(entry, "EventName"), field(entry, "BriefDescription"), {pmu_of(entry), {}}});
    host::PmuAlias& alias = named.event.alias;
    alias.terms = terms_of(entry);
    alias.per_package = number_field(entry, "PerPkg") != 0;
    read_scale_unit(entry, alias.scale, alias.unit);
  }
}

void read_file(const std::string& path, MetricTables& tables) {
  const FileBytes file = FileBytes::of_input(path);
  // Tables are flat, and what is nested deeply would only cost stack.
  const auto keep_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 4; };
  try {
    const Json content = Json::parse(file.text(), keep_shallow);
    if (content.is_object()) add_entry(content, tables);
    if (!content.is_array()) return;
    for (const Json& entry : content) add_entry(entry, tables);
  } catch (const Json::parse_error& error) {
    fail("{} is not JSON: it goes wrong at byte {}", path, error.byte);
  } catch (const std::exception& error) {
    fail("{}: {}", path, error.what());
  }
}

}  // namespace

MetricTables read_metric_tables(const std::vector<std::string>& paths) {
  MetricTables tables;
  for (const std::string& path : paths) {
    const size_t before = tables.metrics.size() + tables.events.size();
    const std::vector<std::string> entries = host::System("").list(path);
    if (entries.empty()) read_file(path, tables);
    for (const std::string& name : entries) {
      if (name.ends_with(".json")) read_file(fmt::format("{}/{}", path, name), tables);
    }
    if (tables.metrics.size() + tables.events.size() == before) {
      fail("{} defines no metric (MetricName, MetricExpr) and no event (EventName)", path);
    }
  }
  std::ranges::move(built_in_metrics(), std::back_inserter(tables.metrics));
  return tables;
}

}  // namespace hotline::events
