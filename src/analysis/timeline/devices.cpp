#include "analysis/timeline/devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "gpu/same_card.h"
#include "gpu/summary.h"

namespace hotline::analysis {
namespace {

constexpr double kWidestDisagreement = 15;  // In points of load: tools measure in other windows.

using NewNames = std::map<std::string, std::string>;

bool is_engine_of(const Series& series, const std::string& device) {
  return series.device == device && series.role == SeriesRole::EngineBusy && !series.pid;
}

std::set<std::string> devices_of(const TimedSource& source) {
  std::set<std::string> devices;
  for (const Series& series : source.series) devices.insert(series.device);
  for (const Span& span : source.spans) devices.insert(span.device);
  devices.erase("");
  return devices;
}

// The highest mean of an engine, over a stretch of the axis.
std::optional<double> load_of(const TimedSource& source, const std::string& device, int64_t begin,
                              int64_t end) {
  std::optional<double> load;
  for (const Series& series : source.series) {
    if (!is_engine_of(series, device)) continue;
    load = std::max(load,
                    gpu::mean_between(series.readings, begin - source.shift, end - source.shift));
  }
  return load;
}

// The coarsest of its engines'; nothing without one.
std::optional<Time> resolution_of(const TimedSource& source, const std::string& device) {
  std::optional<Time> resolution;
  for (const Series& series : source.series) {
    if (is_engine_of(series, device))
      resolution = std::max(resolution.value_or(0), series.resolution);
  }
  return resolution;
}

std::optional<std::string> find_card(const TimedSource& own, const TimedSource& file,
                                     const std::string& logged) {
  const int64_t begin = std::max(own.begin, file.begin);
  const int64_t end = std::min(own.end, file.end);
  if (begin >= end) return std::nullopt;
  std::set<std::string> cards = devices_of(own);
  std::erase_if(cards,
                [&](const std::string& card) { return !gpu::may_be_same_card(card, logged); });
  if (cards.size() != 1) return std::nullopt;
  const auto ours = load_of(own, *cards.begin(), begin, end);
  const auto theirs = load_of(file, logged, begin, end);
  if (ours && theirs && std::abs(*ours - *theirs) > kWidestDisagreement) return std::nullopt;
  return *cards.begin();
}

// By the file's name for each. A card that two of the file's GPUs fit is neither.
NewNames find_cards(const TimedSource& own, const TimedSource& file) {
  NewNames cards;
  std::map<std::string, int> claims;
  for (const std::string& logged : devices_of(file)) {
    if (const auto card = find_card(own, file, logged)) ++claims[cards[logged] = *card];
  }
  std::erase_if(cards, [&](const auto& entry) { return claims[entry.second] > 1; });
  return cards;
}

void rename(TimedSource& source, const NewNames& names) {
  const auto rename_one = [&](std::string& device) {
    if (const auto found = names.find(device); found != names.end()) device = found->second;
  };
  for (Series& series : source.series) rename_one(series.device);
  for (Span& span : source.spans) rename_one(span.device);
}

// The last source takes over if it sees finer, over nearly as long.
void choose_judge(std::span<TimedSource> sources, const std::string& card) {
  TimedSource& file = sources.back();
  const std::optional<Time> finest = resolution_of(file, card);
  for (TimedSource& earlier : sources.first(sources.size() - 1)) {
    const std::optional<Time> resolution = resolution_of(earlier, card);
    if (!finest || !resolution) continue;
    const int64_t shared = std::min(earlier.end, file.end) - std::max(earlier.begin, file.begin);
    const bool takes_over =
        *finest < *resolution / 2 && shared >= (earlier.end - earlier.begin) / 10 * 9;
    for (Series& series : (takes_over ? earlier : file).series) {
      if (is_engine_of(series, card)) series.role = SeriesRole::Other;
    }
  }
}

}  // namespace

void settle_devices(std::span<TimedSource> sources) {
  std::set<std::string> taken;
  for (size_t index = 0; index < sources.size(); ++index) {
    TimedSource& source = sources[index];
    const bool is_beside_recording = index > 0 && sources[0].alignment == Alignment::Recorded;
    const NewNames cards = is_beside_recording ? find_cards(sources[0], source) : NewNames();
    for (Series& series : source.series) {
      if (cards.contains(series.device)) series.name += fmt::format(" ({})", source.name);
    }
    NewNames names = cards;
    for (const std::string& device : devices_of(source)) {
      if (cards.contains(device)) continue;
      // Two files can both call their device "GPU 0" without meaning the same one.
      std::string& name = names[device] = device;
      while (!taken.insert(name).second) name += fmt::format(" ({})", source.name);
    }
    rename(source, names);
    for (const auto& [logged, card] : cards) choose_judge(sources.first(index + 1), card);
  }
}

}  // namespace hotline::analysis
