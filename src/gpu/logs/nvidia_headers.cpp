#include "gpu/logs/nvidia_headers.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "gpu/logs/timestamp.h"
#include "gpu/same_card.h"

namespace hotline::gpu::logs {
namespace {

using Kind = LogColumn::Kind;

// Columns of nvidia-smi that say when or whose, in any of its formats.
std::optional<Kind> nvidia_key(std::string_view name) {
  if (is_one_of(name, {"timestamp", "time"})) return Kind::Timestamp;
  if (name == "date") return Kind::Date;
  if (is_one_of(name, {"index", "gpu", "uuid", "gpu_uuid", "pci.bus_id", "gpu_bus_id"})) {
    return Kind::DeviceId;
  }
  if (is_one_of(name, {"name", "gpu_name"})) return Kind::DeviceName;
  if (name == "pid") return Kind::Pid;
  if (is_one_of(name, {"process_name", "command"})) return Kind::ProcessName;
  return std::nullopt;
}

struct FieldFamily {
  std::string_view prefix;
  std::string_view unit;
};

// The numbers outside these are versions and serial numbers.
constexpr FieldFamily kNvidiaFamilies[] = {
    {"utilization", "%"},  {"fan", "%"},       {"memory", "MiB"},     {"used", "MiB"},
    {"power", "W"},        {"clocks", "MHz"},  {"temperature", "C"},  {"pcie.link", ""},
    {"encoder.stats", ""}, {"ecc.errors", ""}, {"retired_pages", ""}, {"remapped_rows", ""},
};

const FieldFamily* family_of(std::string_view name) {
  if (name.find("_reasons") != std::string_view::npos) return nullptr;  // Bit masks.
  for (const FieldFamily& family : kNvidiaFamilies) {
    if (!name.starts_with(family.prefix)) continue;
    if (name.substr(family.prefix.size()).find_first_of("._ -") == 0) return &family;
  }
  return nullptr;
}

// "utilization.gpu [%]"
LogColumn nvidia_field(std::string_view cell, bool is_surely_wanted) {
  const size_t bracket = std::min(cell.find('['), cell.size());
  std::string name = lower_case(trim(cell.substr(0, bracket)));
  std::ranges::replace(name, ' ', '_');
  if (const auto kind = nvidia_key(name)) return {*kind, name};
  std::string_view unit = cell.substr(std::min(bracket + 1, cell.size()));
  unit = unit.substr(0, unit.find(']'));
  const FieldFamily* const family = family_of(name);
  if (name.empty() || (family == nullptr && unit.empty() && !is_surely_wanted)) return {};
  if (unit.empty() && family != nullptr) unit = family->unit;
  const bool is_busy = name.starts_with("utilization") && !name.ends_with("memory");
  return figure(name, unit, is_busy);
}

Layout nvidia_layout(std::string_view format, std::string_view line) {
  return {.source = fmt::format("nvidia-smi {} log", format),
          .device = std::string(kSomeNvidiaGpu),
          .separator = separator_of(line),
          .is_nvidia = true};
}

Layout query_layout(std::string_view line) {
  Layout layout = nvidia_layout("CSV", line);
  if (layout.separator == ' ') layout.separator = ',';
  return layout;
}

std::optional<Layout> nvidia_query(std::string_view line) {
  Layout layout = query_layout(line);
  const Cells cells = cells_of(line, layout.separator);
  for (const std::string_view cell : cells) layout.columns.push_back(nvidia_field(cell, false));
  // Of several ids, the index is the one that people know.
  const auto has = [&](std::string_view name) {
    return std::ranges::find(layout.columns, name, &LogColumn::name) != layout.columns.end();
  };
  for (LogColumn& column : layout.columns) {
    if (column.kind == Kind::DeviceId && column.name != "index" && has("index")) column = {};
  }
  // A title such as "Power usage" has no dot, no unit and no neighbours.
  const bool is_formal = cells.size() > 1 || line.find_first_of(".[") != std::string_view::npos;
  const auto is_field = [](const LogColumn& column) { return family_of(column.name) != nullptr; };
  if (!is_formal || std::ranges::none_of(layout.columns, is_field)) return std::nullopt;
  return layout;
}

std::optional<Layout> nvidia_monitor(std::string_view line, std::string_view next_line) {
  const Cells names = comment_words(line);
  const Cells units = comment_words(next_line);
  const auto gpu = std::ranges::find(names, "gpu", lower_case);
  if (gpu == names.end() || units.size() != names.size() ||
      lower_case(units[gpu - names.begin()]) != "idx") {
    return std::nullopt;
  }
  const bool has_pid = std::ranges::find(names, "pid", lower_case) != names.end();
  Layout layout = nvidia_layout(has_pid ? "pmon" : "dmon", line);
  layout.is_in_words = true;
  layout.header_lines = 2;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = lower_case(names[i]);
    const bool is_busy = is_one_of(name, {"sm", "enc", "dec", "jpg", "ofa"});
    const auto kind = nvidia_key(name);
    layout.columns.push_back(kind ? LogColumn{*kind, name} : figure(name, units[i], is_busy));
  }
  return layout;
}

}  // namespace

std::optional<Layout> nvidia_header(std::string_view line, std::string_view next_line) {
  std::optional<Layout> layout = nvidia_monitor(line, next_line);
  return layout ? layout : nvidia_query(line);
}

std::optional<Layout> layout_of_bare_row(std::string_view line,
                                         std::span<const std::string> names) {
  Layout layout = query_layout(line);
  layout.header_lines = 0;
  layout.lacks_names = names.empty();
  const Cells cells = cells_of(line, layout.separator);
  bool has_number = false;
  bool has_unit = false;
  for (const std::string_view cell : cells) {
    const auto number = NumberText::of(cell);
    const std::string unit = usual_unit(number ? number->unit : "");
    has_number |= number.has_value();
    has_unit |= is_one_of(unit, {"%", "MiB", "W", "MHz"});
    const bool is_time = !number && parse_timestamp(cell);
    layout.columns.push_back(
        is_time ? LogColumn{Kind::Timestamp}
                : figure(fmt::format("column {}", layout.columns.size() + 1), unit));
  }
  if (!has_number) return std::nullopt;
  if (names.empty())
    return has_unit || layout.find(Kind::Timestamp) ? std::optional(layout) : std::nullopt;
  if (names.size() != cells.size()) {
    fail_usage("--columns has {} names, but the log has {} columns", names.size(), cells.size());
  }
  for (size_t i = 0; i < names.size(); ++i) layout.columns[i] = nvidia_field(names[i], true);
  return layout;
}

}  // namespace hotline::gpu::logs
