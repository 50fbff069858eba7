#include "host/task_status.h"

#include <fmt/core.h>

#include "base/words.h"

namespace hotline::host {

std::optional<std::string> status_field(const System& system, std::string_view task,
                                        std::string_view key) {
  const std::string status = system.text(fmt::format("/proc/{}/status", task)).value_or("");
  for (const std::string_view line : split_words(status, "\n")) {
    if (line.starts_with(key)) return std::string(trim(line.substr(key.size())));
  }
  return std::nullopt;
}

}  // namespace hotline::host
