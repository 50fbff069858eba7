// The flags that name GPU and counter files and say how their clocks run, and the reading of those.
#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "base/progress.h"
#include "cli/options.h"

namespace hotline::cli {

// What a page or a report calls an input: its name without the folders.
std::string file_name(const std::string& path);

Option idle_below_option(double& percent);

class TimelineInput {
 public:
  // --gpu and the flags for its files. The actions store into this object.
  OptionTable gpu_options();
  Option stat_option();

  bool has_files() const { return !gpu_paths_.empty() || !stat_paths_.empty(); }
  // Whether that file is one of them, under any name.
  bool reads(const std::string& path) const;

  // Tells the user what the readers had to assume.
  analysis::Timeline load(const Profile& profile, Progress& progress) const;

 private:
  std::vector<std::string> gpu_paths_;
  std::vector<std::string> stat_paths_;
  gpu::ReadOptions read_options_;
  analysis::ClockOptions clocks_;
};

}  // namespace hotline::cli
