#include "analysis/time_ranges.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/words.h"

namespace hotline::analysis {
namespace {

struct Extent {
  Time first;
  Time last;

  // At 100% it lies just past the last sample, so that slices cover every sample once.
  Time at_percent(double percent) const {
    if (percent >= 100 - 1e-9) return last + 1;
    return first + static_cast<Time>(std::round(static_cast<double>(last - first) * percent / 100));
  }
};

double percentage(std::string_view text) {
  const auto number =
      text.ends_with('%') ? parse_number<double>(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!number || std::isnan(*number) || *number < 0 || *number > 100) {
    fail_usage("'{}' is not a percentage from 0% to 100%", text);
  }
  return *number;
}

TimeRange percent_range(std::string_view text, Extent extent) {
  if (const size_t dash = text.find('-'); dash != std::string_view::npos) {
    const double from = percentage(text.substr(0, dash));
    const double to = percentage(text.substr(dash + 1));
    if (from > to) fail_usage("'{}' ends before it begins", text);
    return {extent.at_percent(from), extent.at_percent(to)};
  }
  const size_t slash = text.find('/');
  const double width = percentage(text.substr(0, slash));
  const uint32_t slice = slash == std::string_view::npos
                             ? 1
                             : parse_number<uint32_t>(text.substr(slash + 1)).value_or(0);
  if (slice == 0 || width * (slice - 1) >= 100) {
    fail_usage("there is no slice '{}': they count from 1 and end at 100%", text);
  }
  return {extent.at_percent(width * (slice - 1)), extent.at_percent(width * slice)};
}

// Empty where the text leaves that end open.
std::optional<Time> instant(std::string_view text, Extent extent) {
  if (text.empty()) return std::nullopt;
  const bool is_relative = text.starts_with('+');
  const std::optional<Time> time = parse_decimal_time(text.substr(is_relative ? 1 : 0));
  if (!time) fail_usage("'{}' is not a time in seconds", text);
  return *time + (is_relative ? extent.first : 0);
}

TimeRange seconds_range(std::string_view text, Extent extent) {
  const size_t comma = text.find(',');
  TimeRange range;
  range.begin = instant(text.substr(0, comma), extent).value_or(0);
  if (comma == std::string_view::npos) return range;
  if (const std::optional<Time> stop = instant(text.substr(comma + 1), extent)) {
    if (*stop < range.begin) fail_usage("'{}' ends before it begins", text);
    range.end = *stop + 1;
  }
  return range;
}

// "1, 2" is one range, though spaces otherwise separate ranges.
std::string without_spaces_in_ranges(std::string_view text) {
  std::string joined;
  for (const std::string_view word : split_words(text, " \t")) {
    const bool continues = joined.ends_with(',') && word.find(',') == std::string_view::npos;
    if (!continues && word != ",") joined += ' ';
    joined += word;
  }
  return joined;
}

}  // namespace

std::vector<TimeRange> parse_time_ranges(std::string_view text, Time first, Time last) {
  const Extent extent{first, last};
  std::vector<TimeRange> ranges;
  if (text.find('%') != std::string_view::npos) {
    for (const auto word : split_words(text, ", \t")) ranges.push_back(percent_range(word, extent));
  } else {
    const std::string joined = without_spaces_in_ranges(text);
    for (const auto word : split_words(joined, " ")) ranges.push_back(seconds_range(word, extent));
  }
  if (ranges.empty()) fail_usage("give START,STOP in seconds, or a slice such as 10%/2");
  return ranges;
}

std::optional<Time> parse_decimal_time(std::string_view text, Time unit) {
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  const std::optional<Time> whole =
      point == 0 && !fraction.empty() ? Time{0} : parse_number<Time>(text.substr(0, point));
  if (!whole || *whole >= INT64_MAX / unit) return std::nullopt;
  Time time = *whole * unit;
  for (const char digit : fraction) {
    if (digit < '0' || digit > '9') return std::nullopt;
    unit /= 10;
    time += static_cast<Time>(digit - '0') * unit;
  }
  return time;
}

}  // namespace hotline::analysis
