#include "gpu/logs/layout.h"

#include <algorithm>

#include "base/names.h"

namespace hotline::gpu::logs {

std::optional<size_t> Layout::find(LogColumn::Kind kind) const {
  const auto found = std::ranges::find(columns, kind, &LogColumn::kind);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::string usual_unit(std::string_view unit) {
  std::string lower = lower_case(unit);
  std::erase(lower, ' ');
  for (const std::string_view usual : {"MiB", "MHz", "W", "C", "MB", "MB/s", "us"}) {
    if (lower == lower_case(usual)) return std::string(usual);
  }
  return std::string(unit);
}

LogColumn figure(std::string name, std::string_view unit, bool is_busy) {
  return {LogColumn::Kind::Figure, std::move(name), usual_unit(unit),
          is_busy ? SeriesRole::EngineBusy : SeriesRole::Other};
}

}  // namespace hotline::gpu::logs
