#include "base/words.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/error.h"

namespace hotline {
namespace {

constexpr uint32_t kMaxCpu = 1 << 20;
constexpr size_t kMaxSuggestions = 3;

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.begin(), trimmed.end()};
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (const auto word = trim(text.substr(0, end)); !word.empty()) words.push_back(word);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

std::vector<uint32_t> parse_cpu_list(std::string_view text) {
  std::set<std::pair<uint32_t, uint32_t>> ranges;
  for (const std::string_view range : split_words(text, ",")) {
    const size_t dash = range.find('-');
    const auto first = parse_number<uint32_t>(range.substr(0, dash));
    const auto last =
        dash == std::string_view::npos ? first : parse_number<uint32_t>(range.substr(dash + 1));
    if (!first || !last || *first > *last) {
      fail_usage("'{}' is not a list of CPUs, such as 0-3,8", trim(text));
    }
    if (*last > kMaxCpu) fail_usage("CPU {} is not online on any machine", *last);
    ranges.emplace(*first, *last);
  }
  std::vector<uint32_t> cpus;
  for (const auto& [first, last] : ranges) {
    const uint32_t fresh = cpus.empty() ? first : std::max(first, cpus.back() + 1);
    for (uint32_t cpu = fresh; cpu <= last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::string suggest_nearest(std::string_view typed, std::span<const std::string_view> candidates) {
  const std::string wanted = lower_case(typed);
  const size_t allowed = std::max<size_t>(2, wanted.size() / 3);
  std::set<std::pair<size_t, std::string_view>> near;
  for (const std::string_view candidate : candidates) {
    const std::string name = lower_case(candidate);
    const size_t gap = std::max(name.size(), wanted.size()) - std::min(name.size(), wanted.size());
    const size_t distance = gap > allowed ? gap : edit_distance(wanted, name);
    const bool contains = wanted.size() > 2 && name.find(wanted) != std::string::npos;
    if (distance <= allowed || contains) near.emplace(distance, candidate);
  }
  std::string text;
  const size_t count = std::min(near.size(), kMaxSuggestions);
  auto next = near.begin();
  for (size_t i = 0; i < count; ++i) {
    const char* const joint = i + 1 == count ? " or " : ", ";
    text += fmt::format("{}'{}'", i == 0 ? "; did you mean " : joint, next++->second);
  }
  return count == 0 ? text : text + "?";
}

}  // namespace hotline
