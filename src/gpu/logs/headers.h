// Recognises the header of each tabular log, and says what its columns mean.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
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

std::optional<Layout> recognise_header(std::string_view line, std::string_view next_line);

// For a row of nvidia-smi's CSV without a header. Its cells tell a little; `names`, if any, are
// the fields of --query-gpu.
std::optional<Layout> layout_of_bare_row(std::string_view line, std::span<const std::string> names);

}  // namespace hotline::gpu::logs
