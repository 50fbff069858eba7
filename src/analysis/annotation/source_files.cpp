#include "analysis/annotation/source_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "profile/ids.h"

namespace hotline::analysis {

std::optional<int64_t> modification_time(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status.st_mtim.tv_sec * static_cast<int64_t>(kNanosPerSecond) + status.st_mtim.tv_nsec;
}

SourceFile::SourceFile(const std::string& path) {
  const Descriptor file = open_regular_file(path);
  struct stat status{};
  // Files under /proc claim a size of 0, and reading one may never end.
  if (!file || ::fstat(file.get(), &status) != 0 || status.st_size == 0 ||
      std::cmp_greater(status.st_size, kMaxSize)) {
    return;
  }
  try {
    bytes_ = FileBytes::of_descriptor(file.get(), path);
  } catch (const Error&) {
    return;
  }
  modified_ = modification_time(path);
  const std::string_view text = bytes_.text();
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  // As for compilers, a carriage return alone ends a line too.
  const char ending = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (; start < text.size(); start = std::min(text.find(ending, start), text.size() - 1) + 1) {
    line_starts_.push_back(static_cast<uint32_t>(start));
  }
  line_starts_.push_back(static_cast<uint32_t>(text.size()));
}

std::string_view SourceFile::line(uint32_t number) const {
  if (number == 0 || number >= line_starts_.size()) return {};
  const uint32_t start = line_starts_[number - 1];
  const std::string_view text = bytes_.text().substr(start, line_starts_[number] - start);
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

const SourceFile& SourceFiles::at(std::string_view recorded_path) {
  const std::scoped_lock lock(mutex_);
  const auto known = files_.find(recorded_path);
  if (known != files_.end()) return known->second;
  return files_.emplace(recorded_path, locate(recorded_path)).first->second;
}

std::string SourceFiles::locate(std::string_view recorded_path) const {
  if (!search_.prefix.empty()) {
    for (uint32_t stripped = 0; stripped < search_.prefix_strip; ++stripped) {
      const size_t slash = recorded_path.find('/', recorded_path.find_first_not_of('/'));
      if (slash == std::string_view::npos) break;
      recorded_path.remove_prefix(slash);
    }
    return fmt::format("{}/{}", search_.prefix, recorded_path);
  }
  const std::string under_root = fmt::format("{}/{}", search_.symfs, recorded_path);
  const bool is_there = !search_.symfs.empty() && modification_time(under_root);
  return is_there ? under_root : std::string(recorded_path);
}

}  // namespace hotline::analysis
