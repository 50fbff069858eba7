// A date and time as nvidia-smi writes it, or as a spreadsheet has rewritten it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "gpu/activity.h"

namespace hotline::gpu::logs {

struct Timestamp {
  // In nanoseconds. They differ for a date such as 03/04/2025; a reading that gives no date is
  // empty, and one of them always does.
  std::optional<int64_t> month_first;
  std::optional<int64_t> day_first;
  Clock clock = Clock::LocalWall;
  // Where the date or the hour is missing, times start again after this long.
  int64_t period = 0;
};

std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace hotline::gpu::logs
