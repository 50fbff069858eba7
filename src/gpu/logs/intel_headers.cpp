#include "gpu/logs/intel_headers.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "gpu/same_card.h"

namespace hotline::gpu::logs {
namespace {

using Kind = LogColumn::Kind;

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
  for (const std::string_view cell : cells_of(line, layout.separator)) {
    const std::vector<std::string_view> words = split_words(cell, " _");
    const auto column =
        words.empty() ? std::nullopt : intel_column({words.begin(), words.end() - 1}, words.back());
    // Scripts often put the time, which the tool leaves out, before each row.
    const bool is_time = is_one_of(lower_case(cell), {"timestamp", "time"});
    layout.columns.push_back(column.value_or(LogColumn{is_time ? Kind::Timestamp : Kind::Ignored}));
  }
  if (!has_intel_column(layout)) return std::nullopt;
  return layout;
}

// Titles hold spaces and are not aligned with their columns, so both lines are cut into groups.
std::optional<Layout> intel_text(std::string_view line, std::string_view next_line) {
  std::vector<Cells> titles;
  for (const std::string_view word : words_of(line)) {
    const std::string lower = lower_case(word);
    const bool goes_on = is_one_of(lower, {"mhz", "w", "mib/s"}) || lower.starts_with("gt");
    if (titles.empty() || !goes_on) titles.emplace_back();
    titles.back().push_back(word);
  }
  Layout layout{"intel_gpu_top text log", std::string(kSomeIntelGpu), separator_of(next_line), true,
                2};
  size_t groups = 0;
  std::string previous;
  for (const std::string_view word : words_of(next_line)) {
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

std::optional<Layout> intel_header(std::string_view line, std::string_view next_line) {
  std::optional<Layout> layout = intel_text(line, next_line);
  if (!layout) layout = intel_2011(line);
  return layout ? layout : intel_csv(line);
}

}  // namespace hotline::gpu::logs
