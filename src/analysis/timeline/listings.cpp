#include "analysis/timeline/listings.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.h"
#include "profile/seconds.h"

namespace hotline::analysis {
namespace {

constexpr size_t kMostFunctions = 200;
constexpr uint64_t kMostCodeBytes = 300'000;
constexpr uint32_t kContextLines = 4;
// A second's figures tell which code to carry, for which a draw of this many samples will do.
constexpr size_t kMostRows = 200'000;

// The larger of a function's share of its event, and its weight in one second as a part of the
// heaviest second. The latter counts less, as there are many seconds.
Table<FunctionId, double> heat_of_functions(const Tracks& tracks, const Timeline& timeline) {
  const Profile& profile = tracks.profile();
  const Samples& samples = profile.samples;
  const size_t stride = samples.size() / kMostRows + 1;
  absl::flat_hash_map<std::pair<Time, FunctionId>, double> by_second;
  Table<FunctionId, double> heat(profile.functions.size());
  for (size_t row = 0; row < samples.size(); row += stride) {
    if (profile.events[samples.event[row]].is_waiting) continue;
    const uint64_t whole = tracks.sets()[tracks.set_of(samples.event[row])].weight.period;
    const double share = percent(samples.period[row] * stride, whole);
    const FunctionId function = profile.locations[samples.location[row]].function;
    heat[function] += share;
    by_second[{(samples.time[row] - timeline.origin) / kNanosPerSecond, function}] += share;
  }
  const double seconds = in_seconds(timeline.recording_length);
  for (const auto& [key, share] : by_second) {
    heat[key.second] = std::max(heat[key.second], share * seconds / 4);
  }
  return heat;
}

std::vector<FunctionId> functions_to_list(const Tracks& tracks, const Timeline& timeline,
                                          std::span<const FunctionId> wanted) {
  const Profile& profile = tracks.profile();
  Table<FunctionId, double> heat = heat_of_functions(tracks, timeline);
  for (const FunctionId function : wanted) heat[function] += 100;
  std::vector<FunctionId> hot;
  for (const FunctionId function : profile.functions.ids()) {
    if (heat[function] > 0 && profile.functions[function].size > 0) hot.push_back(function);
  }
  std::ranges::stable_sort(hot, std::greater(), [&](FunctionId id) { return heat[id]; });

  std::vector<FunctionId> chosen;
  uint64_t room = kMostCodeBytes;
  for (const FunctionId function : hot) {
    const uint64_t size = profile.functions[function].size;
    if (size > room) continue;
    room -= size;
    chosen.push_back(function);
    if (chosen.size() == kMostFunctions) break;
  }
  return chosen;
}

// The innermost line that the user wrote: inlined library code counts where it was called.
const SourceLevel* shown_level(const SourceChain& chain) {
  const SourceLevel* shown = nullptr;
  for (const SourceLevel& level : chain) {
    if (level.line == 0 || level.file.empty()) continue;
    shown = &level;
    const auto is_under = [&](std::string_view root) { return level.file.starts_with(root); };
    if (!is_under("/usr/include/") && !is_under("/usr/lib/") && !is_under("/rustc/")) break;
  }
  return shown;
}

using LinePlace = std::pair<uint32_t, uint32_t>;  // File and number.

LinePlace place_of(Listing& listing, const SourceLevel& level) {
  const size_t file = std::ranges::find(listing.files, level.file) - listing.files.begin();
  if (file == listing.files.size()) listing.files.push_back(level.file);
  return {file, level.line};
}

void add_lines(Listing& listing) {
  const std::vector<SourceChain>& chains = listing.annotation.sources;
  if (!chains.empty() && !chains[0].empty() && !chains[0].back().file.empty()) {
    listing.files.push_back(chains[0].back().file);
  }
  std::map<uint32_t, const SourceFile*> texts;  // By file.
  const auto line_count = [&](uint32_t file) {
    return texts[file] ? texts[file]->line_count() : 0;
  };
  std::set<LinePlace> places;
  for (const SourceChain& chain : chains) {
    const SourceLevel* const level = shown_level(chain);
    if (!level) continue;
    const auto [file, number] = *places.insert(place_of(listing, *level)).first;
    texts.try_emplace(file, level->whole);
    const uint64_t last = std::min<uint64_t>(uint64_t{number} + kContextLines, line_count(file));
    for (uint32_t near = number - std::min(number - 1, kContextLines); near <= last; ++near) {
      places.emplace(file, near);
    }
  }
  for (const auto& [file, number] : places) {
    ListedLine& line = listing.lines.emplace_back(ListedLine{file, number});
    if (number <= line_count(file)) line.text = texts[file]->line(number);
  }
  for (const SourceChain& chain : chains) {
    std::optional<uint32_t>& line = listing.line_of_source.emplace_back();
    if (const SourceLevel* const level = shown_level(chain)) {
      const auto place = [](const ListedLine& each) { return LinePlace(each.file, each.number); };
      line = std::ranges::lower_bound(listing.lines, place_of(listing, *level), {}, place) -
             listing.lines.begin();
    }
  }
}

}  // namespace

Listings::Listings(const Tracks& tracks, const Timeline& timeline,
                   std::span<const FunctionId> wanted, symbols::Binaries& binaries,
                   const AnnotationOptions& options)
    : selection_(tracks.profile()) {
  AnnotationOptions narrowed = options;
  narrowed.only = functions_to_list(tracks, timeline, wanted);
  const std::vector<FunctionId>& functions = narrowed.only;
  if (functions.empty()) return;
  annotator_.emplace(selection_, tracks.sets(), binaries, narrowed);
  std::vector<Annotation> annotations = annotator_->annotate(functions);
  listings_.resize(functions.size());
  parallel_for(functions.size(), [&](size_t index) {
    listings_[index].annotation = std::move(annotations[index]);
    add_lines(listings_[index]);
  });
  std::erase_if(listings_,
                [](const Listing& each) { return each.annotation.instructions.empty(); });
  uint32_t key = 0;
  for (Listing& listing : listings_) {
    listing.first_key = key;
    key += listing.annotation.instructions.size();
  }
}

bool Listings::have_source_text() const {
  return std::ranges::any_of(listings_, [](const Listing& listing) {
    return std::ranges::any_of(listing.lines,
                               [](const auto& line) { return line.text.has_value(); });
  });
}

Column<uint32_t> Listings::keys_of_rows() const {
  const Profile& profile = selection_.profile();
  Table<FunctionId, const Listing*> listing_of(profile.functions.size());
  for (const Listing& listing : listings_) listing_of[listing.annotation.function] = &listing;

  Table<LocationId, uint32_t> key_of(profile.locations.size(), Tracks::kNoKey);
  for (const LocationId id : profile.locations.ids()) {
    const Location& location = profile.locations[id];
    const Listing* const listing = listing_of[location.function];
    if (!listing) continue;
    const std::vector<AnnotatedInstruction>& code = listing->annotation.instructions;
    const ElfAddress address = code.front().address + (location.code_offset() -
                                                       profile.functions[location.function].start);
    const auto found = std::ranges::upper_bound(code, address, {}, &AnnotatedInstruction::end);
    if (found != code.end()) key_of[id] = listing->first_key + (found - code.begin());
  }
  Column<uint32_t> keys(profile.samples.size());
  std::ranges::transform(profile.samples.location, keys.begin(),
                         [&](LocationId location) { return key_of[location]; });
  return keys;
}

}  // namespace hotline::analysis
