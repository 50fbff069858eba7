#include "host/system.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/file.h"
#include "base/words.h"

namespace hotline::host {

System::System() {
  if (const char* const root = std::getenv("HOTLINE_SYSROOT")) root_ = root;
}

bool System::exists(std::string_view absolute) const {
  return ::access(path(absolute).c_str(), F_OK) == 0;
}

std::optional<std::string> System::text(std::string_view absolute) const {
  const auto content = read_small_file(path(absolute));
  if (!content) return std::nullopt;
  return std::string(trim(*content));
}

std::optional<int64_t> System::number(std::string_view absolute) const {
  return parse_number<int64_t>(text(absolute).value_or(""));
}

std::optional<std::vector<uint32_t>> System::cpu_list(std::string_view absolute) const {
  const auto content = text(absolute);
  if (!content) return std::nullopt;
  return parse_cpu_list(*content);
}

std::vector<std::string> System::list(std::string_view absolute) const {
  std::vector<std::string> names;
  DIR* const folder = ::opendir(path(absolute).c_str());
  if (folder == nullptr) return names;
  while (const dirent* const entry = ::readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  ::closedir(folder);
  std::ranges::sort(names, [](const std::string& a, const std::string& b) {
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return names;
}

std::vector<int32_t> System::list_numbered(std::string_view absolute,
                                           std::string_view prefix) const {
  std::vector<int32_t> numbers;
  for (const std::string_view name : list(absolute)) {
    if (!name.starts_with(prefix)) continue;
    if (const auto n = parse_number<int32_t>(name.substr(prefix.size()))) numbers.push_back(*n);
  }
  return numbers;
}

}  // namespace hotline::host
