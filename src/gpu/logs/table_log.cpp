#include "gpu/logs/table_log.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.h"
#include "base/words.h"
#include "gpu/logs/sample_times.h"
#include "gpu/logs/table_rows.h"
#include "gpu/tracks.h"

namespace hotline::gpu::logs {
namespace {

using Kind = LogColumn::Kind;

constexpr size_t kMaxUnnamedDevices = 16;
// nvidia-smi's load covers a window of between these lengths, depending on the product.
constexpr Time kShortestNvidiaWindow = kNanosPerSecond / 6;
constexpr Time kLongestNvidiaWindow = kNanosPerSecond;

// Whose figures a row holds.
struct Subject {
  std::string_view device_id;
  std::string_view device_name;
  size_t turn = 0;  // From 1, where rows of several GPUs take turns without a name.
  std::optional<int32_t> pid;
  std::string_view process_name;

  auto operator<=>(const Subject&) const = default;
};

// With no column to tell GPUs apart, N of them show as N rows close together and then a pause.
size_t count_unnamed_devices(std::span<const int64_t> times) {
  for (size_t count = 2; count <= kMaxUnnamedDevices && count * 3 <= times.size(); ++count) {
    size_t rounds = 0;
    size_t fitting = 0;
    for (size_t first = 0; first + count < times.size(); first += count, ++rounds) {
      const int64_t inside = times[first + count - 1] - times[first];
      fitting += inside < (times[first + count] - times[first]) / 4 ? 1 : 0;
    }
    if (fitting * 10 >= rounds * 9) return count;
  }
  return 1;
}

// As nvidia-smi does with "[N/A]" and "-".
bool says_no_value(std::string_view cell) {
  return is_ascii(cell) && std::ranges::none_of(cell, absl::ascii_isdigit);
}

class TableReader {
 public:
  TableReader(TableRows& table, const ReadOptions& options)
      : table_(table), layout_(table.layouts.front()), options_(options) {}

  Activity read() {
    activity_.source = layout_.source;
    if (table_.rows.empty()) return activity_;
    note_assumptions();
    read_times();
    read_subjects();
    const std::vector<size_t> sample_of_row = group_into_samples();
    times_ = sample_times(sample_of_row);
    for (size_t row = 0; row < table_.rows.size(); ++row) {
      read_figures(row, times_.stretches[sample_of_row[row]]);
    }
    activity_.series = to_series(tracks_.take());
    if (layout_.is_nvidia && times_.interval > kLongestNvidiaWindow * 3 / 2) {
      activity_.notes.emplace_back(
          "nvidia-smi measures at most the last second; each value stands for its whole interval");
    }
    if (!unreadable_.empty()) {
      activity_.notes.push_back(
          fmt::format("cells that are not numbers, such as '{:.40}', are left out", unreadable_));
    }
    if (table_.skipped_lines > 0) {
      activity_.notes.push_back(
          fmt::format("lines that are not whole rows were skipped: {}", table_.skipped_lines));
    }
    return std::move(activity_);
  }

 private:
  void note_assumptions() {
    if (layout_.lacks_names) {
      activity_.notes.emplace_back(
          "the log has no column names; give them as in --query-gpu, such as "
          "--columns timestamp,utilization.gpu,...");
    }
    if (layout_.header_lines > 0 && !options_.columns.empty()) {
      activity_.notes.emplace_back("the log names its own columns, so --columns is not used");
    }
    mark_ = table_.decimal_mark.value_or(layout_.separator == ';' ? ',' : '.');
    if (!table_.decimal_mark && !table_.ambiguous_number.empty()) {
      activity_.notes.push_back(
          fmt::format("in numbers such as {}, '{}' is taken as the decimal mark",
                      table_.ambiguous_number, mark_));
    }
  }

  std::optional<Timestamp> timestamp_of(const Row& row) {
    row.split(cells_);
    if (const auto elapsed = NumberText::of(row.cell(cells_, Kind::Elapsed))) {
      const double seconds = elapsed->value(mark_).value_or(-1);
      if (seconds < 0 || seconds > 1e9) return std::nullopt;
      return Timestamp{std::llround(seconds * 1e9), std::llround(seconds * 1e9), Clock::None};
    }
    const std::string_view date = row.cell(cells_, Kind::Date);
    const std::string_view time = row.cell(cells_, Kind::Timestamp);
    return date.empty() ? parse_timestamp(time) : parse_timestamp(fmt::format("{} {}", date, time));
  }

  // Where most rows have a time, the others are dropped: they are totals or remarks.
  void read_times() {
    if (!layout_.find(Kind::Timestamp) && !layout_.find(Kind::Elapsed)) return;
    std::vector<Timestamp> stamps;
    std::vector<Row> timed;
    for (const Row& row : table_.rows) {
      if (const auto stamp = timestamp_of(row)) {
        stamps.push_back(*stamp);
        timed.push_back(row);
      }
    }
    if (timed.size() * 2 < table_.rows.size()) {
      activity_.notes.emplace_back("the log's times cannot be read, and are left aside");
      return;
    }
    table_.skipped_lines += table_.rows.size() - timed.size();
    table_.rows = std::move(timed);
    row_times_ = resolve_timestamps(stamps, activity_);
  }

  void read_subjects() {
    const bool may_take_turns =
        layout_.is_nvidia && !layout_.find(Kind::DeviceId) && !layout_.find(Kind::Pid);
    const size_t turns = may_take_turns ? count_unnamed_devices(row_times_) : 1;
    if (turns > 1) {
      activity_.notes.push_back(fmt::format(
          "the log names no GPU, but its rows come in groups of {}, taken as GPUs", turns));
    }
    for (const Row& row : table_.rows) {
      row.split(cells_);
      const Subject subject{row.cell(cells_, Kind::DeviceId), row.cell(cells_, Kind::DeviceName),
                            turns > 1 ? subject_of_row_.size() % turns + 1 : 0,
                            parse_number<int32_t>(row.cell(cells_, Kind::Pid)),
                            row.cell(cells_, Kind::ProcessName)};
      subject_of_row_.push_back(&*subjects_.insert(subject).first);
    }
  }

  // A sample has one row for each GPU or process, and nothing marks its end.
  std::vector<size_t> group_into_samples() const {
    constexpr int64_t kLongestListing = 50 * kMillisecond;
    std::vector<size_t> sample_of_row = {0};
    std::map<const Subject*, size_t> last_sample = {{subject_of_row_[0], 0}};
    std::set<std::string_view> finished_devices;
    for (size_t row = 1; row < table_.rows.size(); ++row) {
      const Subject& subject = *subject_of_row_[row];
      const Subject& before = *subject_of_row_[row - 1];
      const auto [seen, is_new] = last_sample.try_emplace(&subject);
      bool begins = !is_new && seen->second == sample_of_row.back();
      if (table_.rows[row].layout->find(Kind::Pid)) {
        const bool same_device = subject.device_id == before.device_id;
        if (!same_device) finished_devices.insert(before.device_id);
        // A row without a pid says that its GPU has no process.
        begins |= same_device ? !subject.pid || !before.pid
                              : finished_devices.contains(subject.device_id);
        begins |= same_device && !row_times_.empty() &&
                  row_times_[row] - row_times_[row - 1] > kLongestListing;
      }
      if (begins) finished_devices.clear();
      sample_of_row.push_back(seen->second = sample_of_row.back() + (begins ? 1 : 0));
    }
    return sample_of_row;
  }

  SampleTimes sample_times(std::span<const size_t> sample_of_row) {
    if (row_times_.empty()) {
      return times_from_interval(sample_of_row.back() + 1, options_.interval, activity_);
    }
    std::vector<int64_t> times;
    for (size_t row = 0; row < sample_of_row.size(); ++row) {
      if (sample_of_row[row] == times.size()) times.push_back(row_times_[row]);
    }
    if (!layout_.find(Kind::Elapsed)) return times_from_clock(times, options_.interval, activity_);
    // The first sample began at zero.
    times.insert(times.begin(), 0);
    SampleTimes from_zero = times_from_clock(times, options_.interval, activity_);
    const Time start = from_zero.stretches[0].end;
    from_zero.stretches.erase(from_zero.stretches.begin());
    for (Reading& stretch : from_zero.stretches)
      stretch = {stretch.begin - start, stretch.end - start};
    return from_zero;
  }

  Quantity quantity_of(const Layout& layout, const LogColumn& column, const Subject& subject,
                       std::string_view cell_unit) const {
    Quantity quantity{layout.device, column.name, column.unit, column.role};
    if (column.unit.empty()) quantity.unit = cell_unit;
    if (!subject.device_name.empty()) quantity.device = subject.device_name;
    if (!subject.device_id.empty()) quantity.device += fmt::format(" #{}", subject.device_id);
    if (subject.turn > 0) quantity.device += fmt::format(" #{}", subject.turn - 1);
    if (subject.pid) quantity.process = Process{*subject.pid, std::string(subject.process_name)};
    quantity.resolution = std::max(times_.interval, layout.is_nvidia ? kShortestNvidiaWindow : 0);
    return quantity;
  }

  void read_figures(size_t row_number, Reading reading) {
    const Row& row = table_.rows[row_number];
    const Layout& layout = *row.layout;
    const Subject& subject = *subject_of_row_[row_number];
    if (layout.find(Kind::Pid) && !subject.pid) return;
    row.split(cells_);
    auto& targets = targets_[{&layout, &subject}];
    targets.resize(cells_.size());
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (layout.columns[i].kind != Kind::Figure) continue;
      const auto number = NumberText::of(cells_[i]);
      const auto value = number ? number->value(mark_) : std::nullopt;
      if (!value && !layout.columns[i].unit.empty() && !says_no_value(cells_[i]))
        unreadable_ = cells_[i];
      if (!value || value == layout.absent_value) continue;
      if (targets[i] == nullptr) {
        targets[i] =
            &tracks_.readings_of(quantity_of(layout, layout.columns[i], subject, number->unit));
      }
      // A field can be asked for twice.
      if (!targets[i]->empty() && targets[i]->back().end > reading.begin) continue;
      reading.value = *value;
      targets[i]->push_back(reading);
    }
  }

  TableRows& table_;
  const Layout& layout_;
  const ReadOptions& options_;
  Activity activity_;
  Cells cells_;
  char mark_ = '.';
  std::string_view unreadable_;
  std::vector<int64_t> row_times_;  // Empty if the log has none.
  std::set<Subject> subjects_;
  std::vector<const Subject*> subject_of_row_;
  SampleTimes times_;
  Tracks tracks_;
  std::map<std::pair<const Layout*, const Subject*>, std::vector<std::vector<Reading>*>> targets_;
};

}  // namespace

std::optional<Activity> read_table_log(std::string_view text, const ReadOptions& options) {
  TableRows table = find_rows(text, options.columns);
  if (table.layouts.empty()) return std::nullopt;
  return TableReader(table, options).read();
}

}  // namespace hotline::gpu::logs
