// `report --gpu-idle`.
#pragma once

#include "analysis/gpu_idle/gpu_idle.h"
#include "base/progress.h"
#include "base/text_buffer.h"
#include "cli/browser/screen_choice.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_input.h"
#include "cli/input/timeline_input.h"
#include "cli/report/report_options.h"

namespace hotline::cli {

class GpuIdleReport {
 public:
  // The flags that only this report takes. The actions store into this object.
  OptionTable options();
  // Throws a UsageError if `screen` saw one of them.
  void refuse_options(const ScreenChoice& screen);

  // Throws one if it saw a flag of `table` that shapes the usual report.
  static void refuse_layout(const OptionTable& table, const ScreenChoice& screen);

  // Returns the lines for standard error.
  std::vector<std::string> write(RecordingInput& input, const FilterOptions& filter,
                                 ReportFormat format, TextBuffer& out, Progress& progress) const;

 private:
  TimelineInput logs_;
  double idle_below_ = analysis::IdleOptions().idle_below;
};

}  // namespace hotline::cli
