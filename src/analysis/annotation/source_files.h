// The text of the source files that debug information names. Each is read once, and only if it is
// a regular file. Any thread may ask.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace hotline::analysis {

struct SourceSearch {
  std::string prefix;         // Goes before each path,
  uint32_t prefix_strip = 0;  // in place of this many of its first folders.
  std::string symfs;          // Without a prefix, this root is tried before the real one.
};

// In nanoseconds since the Unix epoch.
std::optional<int64_t> modification_time(const std::string& path);

class SourceFile {
 public:
  static constexpr size_t kMaxSize = size_t{256} << 20;

  // A file that cannot be read has no lines.
  explicit SourceFile(const std::string& path);

  // Without its line ending; empty if there is no such line. The first is 1.
  std::string_view line(uint32_t number) const;
  size_t line_count() const { return line_starts_.empty() ? 0 : line_starts_.size() - 1; }
  std::optional<int64_t> modified() const { return modified_; }

 private:
  FileBytes bytes_;
  std::vector<uint32_t> line_starts_;  // And then the end.
  std::optional<int64_t> modified_;
};

class SourceFiles {
 public:
  explicit SourceFiles(SourceSearch search) : search_(std::move(search)) {}

  const SourceFile& at(std::string_view recorded_path);

 private:
  std::string locate(std::string_view recorded_path) const;

  SourceSearch search_;
  std::mutex mutex_;
  std::map<std::string, SourceFile, std::less<>> files_;
};

}  // namespace hotline::analysis
