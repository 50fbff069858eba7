#include "cli/commands.h"

#include <algorithm>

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

      completion_command(),
  };
}

const CommandEntry* find_command(std::span<const CommandEntry> commands,
                                 std::span<const std::string> words) {
  const CommandEntry* found = nullptr;
  for (const CommandEntry& entry : commands) {
    if (entry.name_size() > words.size()) continue;
    if (!std::ranges::equal(split_words(entry.name, " "), words.first(entry.name_size()))) continue;
    if (found == nullptr || entry.name_size() > found->name_size()) found = &entry;
  }
  return found;
}

}  // namespace hotline::cli
