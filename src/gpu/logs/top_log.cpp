#include "gpu/logs/top_log.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/names.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "gpu/tracks.h"

namespace hotline::gpu::logs {
namespace {

// False if the reading is out of order.
bool add(Tracks& tracks, Quantity quantity, Reading reading) {
  if (reading.end <= reading.begin) return false;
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

std::optional<Time> whole_number(std::string_view cell) {
  if (const auto exact = parse_number<Time>(cell)) return exact;
  const auto number = NumberText::of(cell);
  if (!number) return std::nullopt;
  if (number->digits.find_first_of("eE") != std::string_view::npos) {
    fail("a spreadsheet has rounded a time in this gpu top log to {}; use the original file", cell);
  }
  // No mark is the decimal one unless the digits prove it.
  const double value = number->value(0).value_or(-1);
  return value >= 0 && value < 0x1p63 ? std::optional<Time>(value) : std::nullopt;
}

// Columns go by their names, so a spreadsheet may have moved them or added others.
class CsvRows {
 public:
  static std::optional<CsvRows> under(std::string_view header) {
    CsvRows rows;
    rows.separator_ = separator_of(header);
    Cells names;
    split_cells(header, rows.separator_, false, names);
    const auto plain = [](std::string_view name) {
      std::string text = lower_case(name);
      std::ranges::replace(text, ' ', '_');
      return text;
    };
    for (const std::string_view wanted : split_words(kTopCsvHeader, ",")) {
      const auto found = std::ranges::find(names, wanted, plain);
      if (found == names.end()) return std::nullopt;
      rows.places_.push_back(found - names.begin());
    }
    return rows;
  }

  bool read(std::string_view line, Tracks& tracks) {
    split_cells(line, separator_, false, cells_);
    if (cells_.size() <= std::ranges::max(places_)) return false;
    const auto begin = whole_number(cell(Begin));
    const auto end = whole_number(cell(End));
    const auto number = NumberText::of(cell(Value));
    const bool has_decimal_comma = separator_ != ',' && cell(Value).find(',') < cell(Value).size();
    const auto value = number ? number->value(has_decimal_comma ? ',' : '.') : std::nullopt;
    if (!begin || !end || !value) return false;
    Quantity quantity{std::string(cell(Device)), std::string(cell(Name)), std::string(cell(Unit))};
    if (!cell(Pid).empty()) {
      const auto pid = whole_number(cell(Pid));
      if (!pid || *pid > INT32_MAX) return false;
      quantity.process = Process{static_cast<int32_t>(*pid), std::string(cell(ProcessName))};
    }
    return add(tracks, quantity, {*begin, *end, *value});
  }

 private:
  // In the order of kTopCsvHeader.
  enum Field : uint8_t { Begin, End, Device, Pid, ProcessName, Name, Unit, Value };

  std::string_view cell(Field field) const { return cells_[places_[field]]; }

  char separator_ = ',';
  std::vector<size_t> places_;
  Cells cells_;
};

Activity read_lines(std::string_view text, std::optional<CsvRows> csv) {
  Tracks tracks;
  size_t skipped = 0;
  for (std::string_view line; !(line = take_line(text)).empty();) {
    if (!(csv ? csv->read(line, tracks) : read_json_line(line, tracks))) ++skipped;
  }
  Activity activity{"gpu top log", Clock::Monotonic, to_series(tracks.take())};
  if (skipped > 0) {
    activity.notes.push_back(
        fmt::format("lines that are cut off or out of order were skipped: {}", skipped));
  }
  return activity;
}

}  // namespace

std::optional<Activity> read_top_log(std::string_view text) {
  constexpr int kMostTitleLines = 20;
  constexpr size_t kLongestHeader = 1000;
  for (int title = 0; title <= kMostTitleLines; ++title) {
    const std::string_view from_here = text;
    const std::string_view line = take_line(text);
    if (line.starts_with('{') && line.find("\"begin_ns\"") != std::string_view::npos) {
      return read_lines(from_here, std::nullopt);
    }
    if (auto csv = CsvRows::under(line.substr(0, kLongestHeader))) return read_lines(text, csv);
  }
  return std::nullopt;
}

}  // namespace hotline::gpu::logs
