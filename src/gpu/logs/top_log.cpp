#include "gpu/logs/top_log.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "gpu/tracks.h"

namespace hotline::gpu::logs {
namespace {

// False if the reading is out of order.
bool add(Tracks& tracks, Quantity quantity, Reading reading) {
  if (reading.end < reading.begin) return false;
  if (quantity.name.ends_with(" busy")) quantity.role = SeriesRole::EngineBusy;
  quantity.resolution = reading.end - reading.begin;
  std::vector<Reading>& readings = tracks.readings_of(quantity);
  if (!readings.empty() && readings.back().end > reading.begin) return false;
  readings.push_back(reading);
  return true;
}

bool read_json_line(std::string_view line, Tracks& tracks) {
  try {
    const auto sample = nlohmann::json::parse(line);
    bool is_whole = true;
    for (const auto& figure : sample.at("series")) {
      Quantity quantity{figure.at("device"), figure.at("name"), figure.at("unit")};
      if (figure.contains("pid"))
        quantity.process = Process{figure.at("pid"), figure.at("process")};
      is_whole &=
          add(tracks, quantity, {sample.at("begin_ns"), sample.at("end_ns"), figure.at("value")});
    }
    return is_whole;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

bool read_csv_row(const Cells& cells, Tracks& tracks) {
  if (cells.size() < 8) return false;
  const auto begin = parse_number<Time>(cells[0]);
  const auto end = parse_number<Time>(cells[1]);
  const auto number = NumberText::of(cells[7]);
  const auto value =
      number ? number->value(cells[7].find(',') < cells[7].size() ? ',' : '.') : std::nullopt;
  if (!begin || !end || !value) return false;
  Quantity quantity{std::string(cells[2]), std::string(cells[5]), std::string(cells[6])};
  if (const auto pid = parse_number<int32_t>(cells[3])) {
    quantity.process = Process{*pid, std::string(cells[4])};
  }
  return add(tracks, quantity, {*begin, *end, *value});
}

}  // namespace

std::optional<Activity> read_top_log(std::string_view text) {
  std::string_view after_header = text;
  const std::string_view first = take_line(after_header).substr(0, 200);
  const char separator = separator_of(first);
  Cells cells;
  split_cells(first, separator, false, cells);
  const bool is_csv = std::ranges::equal(cells, split_words(kTopCsvHeader, ","), {}, lower_case);
  if (!is_csv && !first.starts_with("{\"begin_ns\":")) return std::nullopt;
  if (is_csv) text = after_header;

  Tracks tracks;
  size_t skipped = 0;
  for (std::string_view line; !(line = take_line(text)).empty();) {
    if (is_csv) split_cells(line, separator, false, cells);
    if (!(is_csv ? read_csv_row(cells, tracks) : read_json_line(line, tracks))) ++skipped;
  }
  Activity activity{"gpu top log", Clock::Monotonic, to_series(tracks.take())};
  if (skipped > 0) {
    activity.notes.push_back(
        fmt::format("lines that are cut off or out of order were skipped: {}", skipped));
  }
  return activity;
}

}  // namespace hotline::gpu::logs
