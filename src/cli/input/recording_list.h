// The recordings of a command that takes several, as operands or with -i repeated. Each has its own
// binaries, since a path can mean another file in each.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/input/recording_input.h"

namespace hotline::cli {

class RecordingList {
 public:
  // Those of a RecordingInput.
  OptionTable options();
  void add(std::span<const std::string> paths);

  // Without paths there is still one: RecordingInput's default.
  size_t size() const { return std::max<size_t>(1, paths_.size()); }
  RecordingInput& operator[](size_t index);
  const std::vector<std::string>& paths() const { return paths_; }

  // Throws a UsageError if `output` is one of them, under any name.
  void refuse_to_replace(const std::string& output);

  bool has_stacks(Progress& progress);
  Profile load(size_t index, const ingest::LoadOptions& wanted, Progress& progress);
  // All at once, since each has steps that take only one thread.
  std::vector<Profile> load_each(const ingest::LoadOptions& wanted, Progress& progress);
  // Frees what was opened for a recording; a profile that was loaded stays valid.
  void close(size_t index);
  // All as one. Where there are several, none stays open.
  Profile load_merged(const ingest::LoadOptions& wanted, Progress& progress);

  // On those loaded so far. Where there are several, each line begins with the path.
  const std::vector<std::string>& verdict() const { return verdict_; }

 private:
  RecordingInput default_;
  std::vector<std::string> paths_;
  std::vector<std::unique_ptr<RecordingInput>> inputs_;
  std::vector<std::string> verdict_;
};

}  // namespace hotline::cli
