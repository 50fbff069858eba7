// What the options of stat, stat record and stat report ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/counts/count_table.h"
#include "capture/counting/counter_plan.h"
#include "capture/counting/counting_run.h"
#include "cli/options.h"
#include "events/event_choice.h"
#include "host/control.h"
#include "text/stat/stat_style.h"

namespace hotline::cli {

struct StatOptions {
  // How counts are shown.
  std::optional<events::Aggregation> aggregation;
  std::optional<bool> scale;
  analysis::CountOptions counts;  // Takes the two above once they are settled.
  text::StatStyle style;
  bool summary = false;
  bool quiet = false;
  bool verbose = false;
  std::string output_path;
  bool append = false;
  std::optional<int> log_descriptor;

  // What is counted, and when.
  events::EventRequest request;
  capture::CountingScope scope;
  capture::RunOptions run;
  std::optional<host::Control> control;
  uint32_t repeats = 1;  // 0 for no end.
  bool sync = false;
  std::string before_each_run;
  std::string after_each_run;

  OptionTable counting_options();
  OptionTable showing_options();
  // --append and --log-fd, and -o where that is not the recording.
  OptionTable output_options(bool with_path);

  // Fills in what follows from the options together, and refuses what contradicts itself.
  void settle_counting(std::span<const std::string> command);
  void settle_showing() const;

 private:
  void settle_scope();
};

}  // namespace hotline::cli
