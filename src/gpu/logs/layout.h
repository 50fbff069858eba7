// What the columns of a tabular log mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profile/series.h"

namespace hotline::gpu::logs {

struct LogColumn {
  enum class Kind : uint8_t {
    Figure,
    Ignored,
    Date,
    Timestamp,
    Elapsed,  // Seconds since the start.
    DeviceId,
    DeviceName,
    Pid,
    ProcessName,
  };

  Kind kind = Kind::Ignored;
  std::string name;
  std::string unit;
  SeriesRole role = SeriesRole::Other;

  bool operator==(const LogColumn&) const = default;
};

struct Layout {
  std::string source;
  std::string device;  // Where no column names it.
  char separator = ',';
  bool is_in_words = false;
  size_t header_lines = 1;
  std::vector<LogColumn> columns;
  std::optional<double> absent_value;
  bool is_nvidia = false;
  bool lacks_names = false;

  std::optional<size_t> find(LogColumn::Kind kind) const;
  bool operator==(const Layout&) const = default;
};

// As we spell it, if it is one that the tools use.
std::string usual_unit(std::string_view unit);

LogColumn figure(std::string name, std::string_view unit, bool is_busy = false);

}  // namespace hotline::gpu::logs
