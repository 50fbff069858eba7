#include "gpu/logs/headers.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "gpu/logs/timestamp.h"
#include "gpu/same_card.h"

namespace hotline::gpu::logs {
namespace {

using Kind = LogColumn::Kind;
using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::find(words, word) != words.end();
}

Cells cells_of(std::string_view line, bool into_words) {
  Cells cells;
  split_cells(line, separator_of(line), into_words, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// The words of a line that begins with "#", without it.
Cells comment_words(std::string_view line) {
  Cells words = cells_of(line, true);
  if (!words.empty() && words[0].starts_with('#')) words[0].remove_prefix(1);
  std::erase(words, "");
  return words;
}

std::string usual_unit(std::string_view unit) {
  std::string lower = lower_case(unit);
  std::erase(lower, ' ');
  for (const std::string_view usual : {"MiB", "MHz", "W", "C", "MB", "MB/s", "us"}) {
    if (lower == lower_case(usual)) return std::string(usual);
  }
  return std::string(unit);
}

LogColumn figure(std::string name, std::string_view unit, bool is_busy = false) {
  return {Kind::Figure, std::move(name), usual_unit(unit),
          is_busy ? SeriesRole::EngineBusy : SeriesRole::Other};
}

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

std::optional<Layout> nvidia_query(std::string_view line) {
  Layout layout = nvidia_layout("CSV", line);
  if (layout.separator == ' ') layout.separator = ',';
  Cells cells;
  split_cells(line, layout.separator, false, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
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

// One of intel_gpu_top's columns, named as in its JSON: "Freq GT0 MHz" and "req".
std::optional<LogColumn> intel_column(std::span<const std::string_view> title,
                                      std::string_view column) {
  if (title.empty()) return std::nullopt;
  const std::string group = lower_case(title[0]);
  const std::string item = lower_case(column);
  const bool has_gt = title.size() > 1 && lower_case(title[1]).starts_with("gt");
  const std::string gt = has_gt ? "-" + lower_case(title[1]) : "";
  if (group == "freq" && is_one_of(item, {"req", "act"})) {
    return figure("frequency" + gt + (item == "req" ? " requested" : " actual"), "MHz");
  }
  if (group == "irq" && item == "/s") return figure("interrupts", "irq/s");
  if (group == "rc6" && item == "%") return figure("rc6" + gt, "%");
  if (group == "power") return figure(item == "pkg" ? "power Package" : "power GPU", "W");
  if (group == "imc") {
    return figure(item == "rd" ? "imc-bandwidth reads" : "imc-bandwidth writes", "MiB/s");
  }
  const std::string engine = absl::AsciiStrToUpper(group);
  if (item == "%") return figure(engine + " busy", "%", true);
  if (item == "se" || item == "wa") return figure(engine + (item == "se" ? " sema" : " wait"), "%");
  return std::nullopt;
}

bool has_intel_column(const Layout& layout) {
  return std::ranges::any_of(layout.columns, [](const LogColumn& column) {
    return column.name.starts_with("frequency") || column.name.ends_with(" sema");
  });
}

std::optional<Layout> intel_csv(std::string_view line) {
  Layout layout{"intel_gpu_top CSV log", std::string(kSomeIntelGpu), separator_of(line)};
  for (const std::string_view cell : cells_of(line, false)) {
    const std::vector<std::string_view> words = split_words(cell, " _");
    const auto column =
        words.empty() ? std::nullopt : intel_column({words.begin(), words.end() - 1}, words.back());
    // Scripts often put the time, which the tool leaves out, before each row.
    const bool is_time = nvidia_key(lower_case(cell)) == Kind::Timestamp;
    layout.columns.push_back(column.value_or(LogColumn{is_time ? Kind::Timestamp : Kind::Ignored}));
  }
  if (!has_intel_column(layout)) return std::nullopt;
  return layout;
}

// Titles hold spaces and are not aligned with their columns, so both lines are cut into groups.
std::optional<Layout> intel_text(std::string_view line, std::string_view next_line) {
  std::vector<Cells> titles;
  for (const std::string_view word : cells_of(line, true)) {
    const std::string lower = lower_case(word);
    const bool goes_on = is_one_of(lower, {"mhz", "w", "mib/s"}) || lower.starts_with("gt");
    if (titles.empty() || !goes_on) titles.emplace_back();
    titles.back().push_back(word);
  }
  Layout layout{"intel_gpu_top text log", std::string(kSomeIntelGpu), separator_of(next_line), true,
                2};
  size_t groups = 0;
  std::string previous;
  for (const std::string_view word : cells_of(next_line, true)) {
    const std::string item = lower_case(word);
    const bool goes_on =
        is_one_of(item, {"act", "wr", "se", "wa"}) || (item == "pkg" && previous == "gpu");
    if (!goes_on) ++groups;
    if (groups == 0 || groups > titles.size()) return std::nullopt;
    const auto column = intel_column(titles[groups - 1], item);
    if (!column) return std::nullopt;
    layout.columns.push_back(*column);
    previous = item;
  }
  if (groups != titles.size() || !has_intel_column(layout)) return std::nullopt;
  return layout;
}

// Its names repeat and are cut short, so columns go by position.
std::optional<Layout> intel_2011(std::string_view line) {
  constexpr std::string_view kRings[] = {"render", "bitstream", "bitstream2", "blitter"};
  constexpr std::string_view kCounts[] = {
      "vertices fetched", "primitives fetched", "VS invocations", "GS invocations", "GS primitives",
      "CL invocations",   "CL primitives",      "PS invocations", "PS depth passes"};
  const Cells words = comment_words(line);
  if (words.size() < 9 || lower_case(words[0]) != "time" ||
      !lower_case(words[1]).starts_with("render")) {
    return std::nullopt;
  }
  Layout layout{"intel_gpu_top log of 2011", std::string(kSomeIntelGpu), separator_of(line), true};
  layout.absent_value = -1;
  layout.columns.push_back({Kind::Elapsed});
  for (const std::string_view ring : kRings) {
    layout.columns.push_back(figure(fmt::format("{} busy", ring), "%", true));
    layout.columns.push_back(figure(fmt::format("{} ring fill", ring), "bytes"));
  }
  if (words.size() == 9) return layout;
  for (const std::string_view count : kCounts) {
    layout.columns.push_back(figure(std::string(count), "per sample"));
  }
  return layout;
}

}  // namespace

std::optional<size_t> Layout::find(LogColumn::Kind kind) const {
  const auto found = std::ranges::find(columns, kind, &LogColumn::kind);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::optional<Layout> recognise_header(std::string_view line, std::string_view next_line) {
  std::optional<Layout> layout = nvidia_monitor(line, next_line);
  if (!layout) layout = intel_text(line, next_line);
  if (!layout) layout = intel_2011(line);
  if (!layout) layout = intel_csv(line);
  if (!layout) layout = nvidia_query(line);
  return layout;
}

std::optional<Layout> layout_of_bare_row(std::string_view line,
                                         std::span<const std::string> names) {
  Layout layout = nvidia_layout("CSV", line);
  if (layout.separator == ' ') layout.separator = ',';
  layout.header_lines = 0;
  layout.lacks_names = names.empty();
  Cells cells;
  split_cells(line, layout.separator, false, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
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
