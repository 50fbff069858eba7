#include "cli/commands.h"

namespace hotline::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // Capture.
      run_command(),
      record_command(),
      top_command(),
      stat_command(),
      stat_record_command(),
      stat_report_command(),
      list_command(),
      doctor_command(),

      // Analyse.
      report_command(),
      script_command(),
      annotate_command(),
      html_command(),
      diff_command(),
      export_command(),

      // Look inside a recording.
      evlist_command(),
      buildid_list_command(),

      // GPU.
      gpu_report_command(),
      gpu_top_command(),
      gpu_record_command(),
  };
}

}  // namespace hotline::cli
