// `report --gpu-idle`.
#pragma once

#include "analysis/gpu_idle/gpu_idle.h"
#include "base/progress.h"
#include "base/text_buffer.h"
#include "cli/browser/screen_choice.h"
#include "cli/filter_options.h"
#include "cli/recording_input.h"
#include "cli/report_options.h"
#include "cli/timeline_input.h"

namespace hotline::cli {

class GpuIdleReport {
 public:
  // The flags that only this report takes. The actions store into this object.
  OptionTable options();
  // Throws a UsageError if one of them was given.
  void refuse_options() const;

  // Throws one if `screen` saw a flag of `table` that shapes the usual report.
  static void refuse_layout(const OptionTable& table, const ScreenChoice& screen);

  // Returns the lines for standard error.
  std::vector<std::string> write(RecordingInput& input, const FilterOptions& filter,
                                 ReportFormat format, TextBuffer& out, Progress& progress) const;

 private:
  TimelineInput logs_;
  double idle_below_ = analysis::IdleOptions().idle_below;
  std::string_view given_option_;
};

}  // namespace hotline::cli
