#include "ingest/counts/interval_log.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/utf8.h"
#include "base/words.h"
#include "gpu/logs/cells.h"
#include "profile/ids.h"

namespace hotline::ingest {
namespace {

using gpu::logs::Cells;
using gpu::logs::NumberText;
using Json = nlohmann::json;

constexpr size_t kNowhere = std::string_view::npos;
constexpr double kLongestSeconds = 1e9;
constexpr size_t kLongestLine = 8192;

bool is_gap(std::string_view cell) { return cell.starts_with("<not"); }

// A count has two decimals or none, so a mark before three digits stands between thousands.
std::optional<double> count_in(std::string_view cell) {
  // Some locales put a no-break space there.
  const std::string plain =
      absl::StrReplaceAll({cell.data(), cell.size()}, {{"\u00a0", ""}, {"\u202f", ""}});
  const auto number = NumberText::of(plain);
  if (!number || !number->unit.empty()) return std::nullopt;
  return number->value(cell.find(',') == kNowhere ? ',' : '.');
}

// Times and metrics have nothing between their thousands.
std::optional<double> fraction_in(std::string_view cell) {
  std::string digits(cell);
  std::ranges::replace(digits, ',', '.');
  if (digits.ends_with('%')) digits.pop_back();
  const auto number = parse_number<double>(digits);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool is_count(std::string_view cell) { return is_gap(cell) || count_in(cell); }

bool store_time(std::optional<double> seconds, LoggedCount& line) {
  if (!seconds || *seconds < 0 || *seconds > kLongestSeconds) return false;
  line.time = std::llround(*seconds * kNanosPerSecond);
  return true;
}

// "S0", "CPU3", "S0-D1-C?" or "system". A thread's name may have spaces in it, but ends in "-TID".
bool ends_label(std::string_view cell) {
  const size_t id = cell.find_last_not_of("0123456789?") + 1;
  const std::string_view stem = cell.substr(0, id);
  return cell == "system" || (id < cell.size() && (stem == "S" || stem == "N" || stem == "CPU" ||
                                                   stem.find('-') != kNowhere));
}

// Takes the time, and the label with its CPU count. Returns where the count is, or would be.
std::optional<size_t> take_start(const Cells& cells, LoggedCount& line) {
  if (cells.empty() || !store_time(fraction_in(cells[0]), line)) return std::nullopt;
  size_t at = 1;
  for (bool open = at < cells.size() && !cells[at].empty() && !is_count(cells[at]); open; ++at) {
    if (at == cells.size()) return std::nullopt;
    line.label += (line.label.empty() ? "" : " ") + std::string(cells[at]);
    open = !ends_label(cells[at]);
  }
  if (line.label.find_first_of("SN") != 0 || line.label.find_first_of("0123456789?") != 1)
    return at;
  // A part of the machine has a CPU count, but for the core of a percore event.
  const bool is_percore =
      line.label.find("-C") != kNowhere && at + 1 < cells.size() && !is_count(cells[at + 1]) &&
      std::ranges::any_of(cells | std::views::drop(at + 1) | std::views::take(2),
                          &std::string_view::size);
  return is_percore ? at : at + 1;
}

bool read_human(std::string_view text, LoggedCount& line) {
  const size_t hash = text.find(" # ");
  if (hash != kNowhere) {
    const std::string_view metric = trim(text.substr(hash + 3, text.find("  (", hash) - hash - 3));
    const std::string_view number = metric.substr(0, metric.find(' '));
    line.metric = fraction_in(number);
    line.metric_name = trim(metric.substr(number.size()));
  }
  const Cells cells = split_words(text.substr(0, hash), " ");
  const std::optional<size_t> count = take_start(cells, line);
  if (!count || *count >= cells.size()) return count && hash != kNowhere;
  if (!is_count(cells[*count])) return false;
  line.value = count_in(cells[*count]);
  size_t at = *count + (is_gap(cells[*count]) ? 2 : 1);
  // A unit follows the count after one space; without one, its column is blank.
  if (at + 1 < cells.size() && cells[at].begin() == cells[at - 1].end() + 1)
    line.unit = cells[at++];
  if (at >= cells.size() || is_count(cells[at])) return false;
  line.event = cells[at++];
  if (at < cells.size() && cells[at].starts_with('['))
    line.event += fmt::format(" {}", cells[at++]);
  if (at < cells.size() && !cells[at].starts_with('(')) line.cgroup = cells[at];
  return true;
}

bool read_csv(std::string_view text, char separator, LoggedCount& line) {
  Cells cells;
  gpu::logs::split_cells(text, separator, false, cells);
  const std::optional<size_t> count = take_start(cells, line);
  if (!count || *count + 4 >= cells.size()) return false;
  // In a locale with a decimal comma, perf's -x, makes two columns of each fraction.
  if (separator == ',' && (is_count(cells[*count + 1]) || text.find(",100,00") != kNowhere)) {
    fail("its decimal commas cannot be told from its separators; run perf with LC_ALL=C");
  }
  line.value = count_in(cells[*count]);
  line.unit = cells[*count + 1];
  size_t at = *count + 2;
  // perf does not quote the commas between an event's terms.
  const auto has_odd_slashes = [](std::string_view cell) {
    return std::ranges::count(cell, '/') % 2 != 0;
  };
  line.event = cells[at++];
  for (bool in_terms = has_odd_slashes(line.event); in_terms && at < cells.size(); ++at) {
    line.event += fmt::format(",{}", cells[at]);
    in_terms = !has_odd_slashes(cells[at]);
  }
  if (line.event.empty()) {  // A further metric of the line before.
    line.metric = fraction_in(cells[cells.size() - 2]);
    line.metric_name = cells.back();
    return cells[*count].empty();
  }
  if (at < cells.size() && !is_count(cells[at])) line.cgroup = cells[at++];
  if (at + 3 < cells.size()) {
    line.metric = fraction_in(cells[at + 2]);
    line.metric_name = cells[at + 3];
  }
  return is_count(cells[*count]) && line.event != "msec";
}

bool read_json(std::string_view text, LoggedCount& line) {
  std::string mended(text);
  // perf 6.1 leaves out the comma after a percore event's label.
  if (const size_t at = mended.find(R"(""counter-value")"); at != kNowhere)
    mended.insert(at + 1, ",");
  const Json object = Json::parse(mended, nullptr, false);
  if (!object.is_object() || !object.contains("interval") || !object["interval"].is_number())
    return false;
  const auto word = [&object](const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
  };
  for (const char* key : {"socket", "die", "cluster", "cache", "core", "node", "thread"})
    line.label += word(key);
  if (object.contains("cpu")) line.label = "CPU" + word("cpu");
  line.event = word("event");
  line.cgroup = word("cgroup");
  line.unit = word("unit");
  line.value = fraction_in(word("counter-value"));
  line.metric_name = word("metric-unit");
  const auto metric = object.find("metric-value");
  const bool is_number = metric != object.end() && metric->is_number();
  line.metric = is_number ? metric->get<double>() : fraction_in(word("metric-value"));
  if (line.metric_name == "(null)") line.metric_name.clear();
  return store_time(object["interval"].get<double>(), line) &&
         !(line.event + line.metric_name).empty();
}

enum class LineKind : uint8_t { Counts, Damaged, Foreign };

LineKind read_line(std::string_view text, LoggedCount& line) {
  using enum LineKind;
  if (text.size() > kLongestLine) return Foreign;
  if (text.starts_with(R"({"interval")")) return read_json(text, line) ? Counts : Damaged;
  // The time comes first, and what follows it tells the layout.
  constexpr std::string_view kDigits = "0123456789";
  constexpr size_t kDigitsOfNanos = 9;
  const size_t start = text.find_first_not_of("\" ");
  const size_t mark = text.find_first_not_of(kDigits, start);
  if (mark == start || mark == kNowhere || (text[mark] != '.' && text[mark] != ',')) return Foreign;
  const size_t end = text.find_first_not_of(kDigits, mark + 1);
  const size_t next = text.find_first_not_of("\" ", end);
  if (next == kNowhere) return Foreign;
  const bool is_csv = std::string_view(",;\t|").find(text[next]) != kNowhere;
  // Only a spreadsheet shortens the time.
  const bool has_nanos = end - mark - 1 == kDigitsOfNanos;
  if (is_csv ? read_csv(text, text[next], line) : has_nanos && read_human(text, line))
    return Counts;
  return has_nanos ? Damaged : Foreign;
}

}  // namespace

std::vector<std::string> read_interval_log(std::string_view text,
                                           FunctionRef<void(const LoggedCount&)> visit) {
  text = without_byte_order_mark(text);
  std::optional<uint64_t> last_time;
  std::string last_cgroup;
  size_t unread = 0;
  std::vector<std::string> notes;
  for (std::string_view row; !(row = trim(gpu::logs::take_line(text))).empty();) {
    LoggedCount line;
    const LineKind kind = read_line(row, line);
    if (kind == LineKind::Damaged) {
      ++unread;
      // Its interval has passed all the same, and must not be added to the next.
      if (line.time > last_time) visit({.time = line.time});
    }
    if (kind != LineKind::Counts) continue;
    // A line with a metric alone does not repeat its cgroup.
    if (line.event.empty() && line.cgroup.empty()) line.cgroup = last_cgroup;
    last_cgroup = line.cgroup;
    if (line.time < last_time) {
      notes.emplace_back("its times start again, as after --append; only the first run is shown");
      break;
    }
    last_time = line.time;
    visit(line);
  }
  if (!last_time && unread > 0) {
    fail(
        "its lines hold no counts that can be read; run perf with LC_ALL=C and without "
        "--metric-only");
  }
  if (!last_time) fail("it is neither a recording of stat record nor counts printed by stat -I");
  if (unread > 0) notes.push_back(fmt::format("{} of its lines cannot be read", unread));
  return notes;
}

}  // namespace hotline::ingest
