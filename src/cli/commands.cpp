#include "cli/commands.h"

namespace hotline::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // Capture.

      // Analyse.

      // Look inside a recording.

      // GPU.
  };
}

}  // namespace hotline::cli
