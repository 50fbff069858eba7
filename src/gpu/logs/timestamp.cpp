#include "gpu/logs/timestamp.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/names.h"
#include "base/words.h"

namespace hotline::gpu::logs {
namespace {

constexpr int64_t kSecond = kNanosPerSecond;
constexpr int64_t kMinute = 60 * kSecond;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;
constexpr std::string_view kMonths[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                        "jul", "aug", "sep", "oct", "nov", "dec"};

std::optional<int64_t> midnight_of(int year, int month, int day) {
  if (year < 100) year += 2000;
  if (year <= 1970 || year > 2200 || month > 12 || day > 31) return std::nullopt;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay;
}

// The text is in lower case.
Timestamp parse_date(std::string_view text) {
  std::vector<int> numbers;
  int named_month = 0;
  for (std::string_view word : split_words(text, " /-.,")) {
    const auto* const month = std::ranges::find(kMonths, word.substr(0, 3));
    if (month != std::end(kMonths)) named_month = static_cast<int>(month - kMonths) + 1;
    word = word.substr(0, word.find_first_not_of("0123456789"));  // "13th", "13t"
    if (const auto number = parse_number<int>(word)) numbers.push_back(*number);
  }
  if (numbers.size() == 1) numbers = {numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100};
  if (numbers.size() == 2 && named_month != 0) {
    const auto [day, year] =
        numbers[0] > 31 ? std::pair(numbers[1], numbers[0]) : std::pair(numbers[0], numbers[1]);
    const auto date = midnight_of(year, named_month, day);
    return {date, date};
  }
  if (numbers.size() != 3) return {};
  if (numbers[0] > 31) {
    const auto date = midnight_of(numbers[0], numbers[1], numbers[2]);
    return {date, date};
  }
  const auto day_first = midnight_of(numbers[2], numbers[1], numbers[0]);
  const bool is_dotted = std::ranges::count(text, '.') == 2;  // Never month first.
  return {is_dotted ? day_first : midnight_of(numbers[2], numbers[0], numbers[1]), day_first};
}

std::optional<double> decimal(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, ',', '.');
  return parse_number<double>(plain);
}

// Seconds or milliseconds since the Unix epoch, or a spreadsheet's count of days.
std::optional<Timestamp> parse_serial(std::string_view text) {
  constexpr double kEpochDay = 25569;
  const double number = decimal(text).value_or(0);
  const auto at = [](double milliseconds, Clock clock) {
    const int64_t time = std::llround(milliseconds) * (kSecond / 1000);
    return Timestamp{time, time, clock};
  };
  if (number > 3e4 && number < 1e5) return at((number - kEpochDay) * 86'400e3, Clock::LocalWall);
  if (number > 1e9 && number < 7e9) return at(number * 1e3, Clock::Wall);
  if (number > 1e12 && number < 7e12) return at(number, Clock::Wall);
  return std::nullopt;
}

// "z", "utc", "+02:00" or "-0500", as the time to add to UTC.
std::optional<int64_t> parse_zone(std::string_view text) {
  if (text == "z" || text == "utc" || text == "gmt") return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits(text.substr(1));
  std::erase(digits, ':');
  digits.resize(4, '0');
  const auto number = parse_number<uint16_t>(digits);
  if (!number) return std::nullopt;
  return (*number / 100 * kHour + *number % 100 * kMinute) * (text[0] == '-' ? -1 : 1);
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return parse_serial(text);
  const std::string lower = lower_case(text);
  text = lower;
  const size_t begin = text.substr(0, colon).find_last_not_of("0123456789") + 1;
  const size_t end = std::min(text.find_first_not_of("0123456789:.,", colon), text.size());
  std::vector<double> parts;
  for (const std::string_view part : split_words(text.substr(begin, end - begin), ":")) {
    parts.push_back(decimal(part).value_or(INFINITY));
    if (parts.back() >= 61) return std::nullopt;
  }
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;

  const std::string_view date = trim(text.substr(0, begin));
  Timestamp stamp = date.empty() ? Timestamp{0, 0, Clock::None, kDay} : parse_date(date);
  if (parts.size() == 2 && date.empty() && text.find_first_of(".,") != std::string_view::npos) {
    parts.insert(parts.begin(), 0);  // Excel shows a time with a fraction as "mm:ss.0".
    stamp.period = kHour;
  }
  parts.resize(3);
  std::string_view rest = trim(text.substr(end));
  if (rest.starts_with("am") || rest.starts_with("pm")) {
    parts[0] = std::fmod(parts[0], 12) + (rest[0] == 'p' ? 12 : 0);
    rest = trim(rest.substr(2));
  }
  int64_t time = std::llround(((parts[0] * 60 + parts[1]) * 60 + parts[2]) * 1e9);
  if (const auto zone = parse_zone(rest); zone && !date.empty()) {
    time -= *zone;
    stamp.clock = Clock::Wall;
  }
  if (stamp.month_first) *stamp.month_first += time;
  if (stamp.day_first) *stamp.day_first += time;
  if (!stamp.month_first && !stamp.day_first) return std::nullopt;
  return stamp;
}

}  // namespace hotline::gpu::logs
