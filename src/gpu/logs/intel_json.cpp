#include "gpu/logs/intel_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "base/error.h"
#include "base/words.h"
#include "gpu/same_card.h"
#include "gpu/tracks.h"

namespace hotline::gpu::logs {
namespace {

constexpr size_t kMaxDepth = 6;
constexpr size_t kLongestName = 300;
constexpr size_t kLongestPreamble = size_t{64} << 10;
constexpr double kLongestSampleMs = 86'400e3;

// A value, and the keys that lead to it from its sample. Unused keys are empty.
struct Leaf {
  std::array<std::string_view, kMaxDepth> path;
  size_t depth = 0;
  std::string_view value;

  std::string_view key() const { return path[depth - 1]; }
};

// Goes by braces and quotes alone.
class SampleScanner {
 public:
  explicit SampleScanner(std::string_view text) : rest_(text) {}

  // False at the end of the text.
  bool next(std::vector<Leaf>& leaves) {
    leaves.clear();
    Leaf at;
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (c == '{') {
        at = open(at, leaves);
      } else if (c == '}' && at.depth > 0) {
        rest_.remove_prefix(1);
        at.path[--at.depth] = {};
        if (at.depth == 0) return true;
      } else if (at.depth == 0 || is_filler(c)) {
        rest_.remove_prefix(1);
      } else if (std::string_view& key = at.path[at.depth - 1]; key.empty()) {
        key = take_token(false).substr(0, kLongestName);
      } else {
        at.value = take_token(key == "name");
        leaves.push_back(at);
        key = {};
      }
      if (c == '}' && at.depth > 0) at.path[at.depth - 1] = {};
    }
    if (at.depth > 0) ++cut_samples_;
    return false;
  }

  size_t cut_samples() const { return cut_samples_; }

 private:
  static bool is_filler(char c) { return c <= ' ' || c == ',' || c == ':' || c == '[' || c == ']'; }

  Leaf open(Leaf at, std::vector<Leaf>& leaves) {
    rest_.remove_prefix(1);
    // The tool was killed inside a sample, and another run was appended.
    const bool restarts = at.depth > 0 && trim(rest_.substr(0, 64)).starts_with("\"period\"");
    if (restarts || at.depth == kMaxDepth) {
      ++cut_samples_;
      leaves.clear();
      at = {};
    }
    ++at.depth;
    return at;
  }

  std::string_view take_token(bool is_program_name) {
    if (rest_[0] != '"') {
      const size_t end = std::min(rest_.find_first_of(" \t\r\n,:{}\"", 1), rest_.size());
      return std::exchange(rest_, rest_.substr(end)).substr(0, end);
    }
    rest_.remove_prefix(1);
    size_t end =
        std::ranges::find_if(rest_, [](char c) { return c == '"' || c == '\n'; }) - rest_.begin();
    if (const size_t pid =
            is_program_name ? rest_.substr(0, kLongestName).find("\"pid\"") : rest_.npos;
        pid != std::string_view::npos) {
      const size_t quote = rest_.substr(0, pid).rfind('"');
      if (quote < pid && std::ranges::all_of(rest_.substr(quote + 1, pid - quote - 1), is_filler)) {
        end = quote;
      }
    }
    return std::exchange(rest_, rest_.substr(std::min(end + 1, rest_.size()))).substr(0, end);
  }

  std::string_view rest_;
  size_t cut_samples_ = 0;
};

std::string_view find_value(std::span<const Leaf> leaves, size_t depth, std::string_view key) {
  const auto found = std::ranges::find_if(
      leaves, [&](const Leaf& leaf) { return leaf.depth == depth && leaf.key() == key; });
  return found == leaves.end() ? std::string_view() : found->value;
}

// Takes the leaves that share their first `depth` keys with the first one.
std::span<const Leaf> take_group(std::span<const Leaf>& leaves, size_t depth) {
  const auto end = std::ranges::find_if(leaves, [&](const Leaf& leaf) {
    return !std::equal(leaf.path.begin(), leaf.path.begin() + depth, leaves[0].path.begin());
  });
  const std::span<const Leaf> group(leaves.begin(), end);
  leaves = leaves.subspan(group.size());
  return group;
}

// The tool escapes nothing, but a program that saved its log again may have.
std::string unescaped(std::string_view name) {
  if (name.find("\\u") == std::string_view::npos) return std::string(name);
  const auto text = nlohmann::json::parse(fmt::format("\"{}\"", name), nullptr, false);
  return text.is_string() ? text.get<std::string>() : std::string(name);
}

class SampleReader {
 public:
  void read(std::span<const Leaf> leaves) {
    const auto milliseconds = parse_number<double>(find_value(leaves, 2, "duration"));
    const bool is_real = milliseconds > 0 && milliseconds <= kLongestSampleMs;
    if (!is_real) {
      untimed_ += leaves.empty() ? 0 : 1;
      return;
    }
    lengths_.push_back(std::llround(*milliseconds * kMillisecond));
    stretch_ = {stretch_.end, stretch_.end + lengths_.back()};
    while (!leaves.empty()) {
      const std::string_view section = leaves[0].path[0];
      const auto group = take_group(leaves, section == "engines" || section == "clients" ? 2 : 1);
      if (section == "clients") {
        read_client(group);
      } else if (section != "period") {
        read_figures(group);
      }
    }
  }

  size_t untimed() const { return untimed_; }

  std::vector<Series> finish() {
    std::vector<Series> all = to_series(tracks_.take());
    const Time usual = lengths_.empty() ? 0 : median(std::move(lengths_));
    for (Series& series : all) series.resolution = usual;
    return all;
  }

 private:
  void read_figures(std::span<const Leaf> group) {
    const size_t depth = group[0].depth;
    if (depth < 2) return;
    const std::string_view unit = find_value(group, depth, "unit");
    for (const Leaf& leaf : group) {
      std::string_view item = leaf.key();
      if (leaf.path[0] == "power" && item == "value") item = "GPU";
      const bool is_sole = item == "value" || item == "count";
      add(leaf.path[depth - 2], is_sole ? "" : item, unit, leaf.value, 1);
    }
  }

  void read_client(std::span<const Leaf> group) {
    const auto pid = parse_number<int32_t>(find_value(group, 3, "pid"));
    if (!pid) return;
    quantity_.process = Process{*pid, unescaped(find_value(group, 3, "name"))};
    for (const Leaf& leaf : group) {
      if (leaf.depth != 5) continue;
      if (leaf.path[2] == "engine-classes") add(leaf.path[3], leaf.key(), "%", leaf.value, 1);
      if (leaf.path[2] == "memory") {
        add(fmt::format("{} memory", leaf.path[3]), leaf.key(), "MiB", leaf.value, 1 / kMebibyte);
      }
    }
    quantity_.process.reset();
  }

  void add(std::string_view group, std::string_view item, std::string_view unit,
           std::string_view text, double scale) {
    const auto value = parse_number<double>(text);
    if (!value || !std::isfinite(*value)) return;
    quantity_.name.assign(group).append(item.empty() ? "" : " ").append(item);
    quantity_.unit = unit;
    quantity_.role = item == "busy" ? SeriesRole::EngineBusy : SeriesRole::Other;
    std::vector<Reading>& readings = tracks_.readings_of(quantity_);
    // One process can be several clients.
    if (readings.empty() || readings.back().end != stretch_.end) readings.push_back(stretch_);
    readings.back().value += *value * scale;
  }

  Tracks tracks_;
  Quantity quantity_{.device = std::string(kSomeIntelGpu)};
  Reading stretch_;
  std::vector<Time> lengths_;
  size_t untimed_ = 0;
};

}  // namespace

std::optional<Activity> read_intel_json(std::string_view text) {
  const std::string_view start = text.substr(0, kLongestPreamble);
  if (start.find("\"period\"", start.find('{')) == std::string_view::npos) return std::nullopt;
  SampleScanner scanner(text);
  SampleReader reader;
  for (std::vector<Leaf> leaves; scanner.next(leaves);) reader.read(leaves);
  Activity activity{.source = "intel_gpu_top JSON log", .series = reader.finish()};
  if (scanner.cut_samples() > 0) {
    activity.notes.push_back(
        fmt::format("samples that are cut off were skipped: {}", scanner.cut_samples()));
  }
  if (reader.untimed() > 0) {
    activity.notes.push_back(
        fmt::format("samples without a duration were skipped: {}", reader.untimed()));
  }
  return activity;
}

}  // namespace hotline::gpu::logs
