#include "cli/input/recording_list.h"

#include <algorithm>

#include "analysis/matching/merge.h"
#include "base/parallel.h"
#include "host/permissions.h"
#include "text/verdict.h"

namespace hotline::cli {

OptionTable RecordingList::options() {
  OptionTable table = default_.options();
  table.front() = {"-i, --input FILE",
                   "A recording; may be repeated; - is standard input (default: perf.data)",
                   append_text(paths_)};
  return table;
}

void RecordingList::add(std::span<const std::string> paths) {
  paths_.insert(paths_.end(), paths.begin(), paths.end());
  if (std::ranges::count(paths_, "-") > 1) fail_usage("standard input can be read only once");
  if (paths_.size() > 1) host::raise_descriptor_limit();  // Each may be open at once.
}

RecordingInput& RecordingList::operator[](size_t index) {
  if (paths_.empty()) return default_;
  inputs_.resize(paths_.size());
  if (!inputs_[index]) inputs_[index] = default_.sibling(paths_[index]);
  return *inputs_[index];
}

void RecordingList::refuse_to_replace(const std::string& output) {
  for (size_t index = 0; index < size(); ++index) {
    if ((*this)[index].reads(output))
      fail_usage("the output would replace {}, which it is made from", output);
  }
}

bool RecordingList::has_stacks(Progress& progress) {
  for (size_t index = 0; index < size(); ++index) {
    if (std::ranges::any_of((*this)[index].events(progress), &Event::has_stacks)) return true;
  }
  return false;
}

Profile RecordingList::load(size_t index, const ingest::LoadOptions& wanted, Progress& progress) {
  Profile profile = (*this)[index].load(wanted, progress);
  progress.stage("judge");
  for (const std::string& line : text::verdict_lines(profile)) {
    verdict_.push_back(size() == 1 ? line : fmt::format("{}: {}", paths_[index], line));
  }
  return profile;
}

std::vector<Profile> RecordingList::load_each(const ingest::LoadOptions& wanted,
                                              Progress& progress) {
  std::vector<RecordingInput*> inputs(size());
  for (size_t index = 0; index < size(); ++index) inputs[index] = &(*this)[index];
  parallel_for(size(), [&](size_t index) { inputs[index]->load_ahead(wanted, progress); });
  std::vector<Profile> profiles(size());
  for (size_t index = 0; index < size(); ++index) profiles[index] = load(index, wanted, progress);
  return profiles;
}

void RecordingList::close(size_t index) {
  if (index < inputs_.size()) inputs_[index].reset();
}

Profile RecordingList::load_merged(const ingest::LoadOptions& wanted, Progress& progress) {
  if (size() == 1) return load(0, wanted, progress);
  std::vector<Profile> parts;
  parts.reserve(size());
  for (size_t index = 0; index < size(); ++index) {
    parts.push_back(load(index, wanted, progress));
    parts.back().backing.reset();  // A merged profile has nothing that points into a file.
    close(index);
  }
  progress.stage("merging the recordings");
  return analysis::merge_profiles(std::move(parts));
}

}  // namespace hotline::cli
