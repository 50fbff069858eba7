// The text of the source files that debug information names. A binary can name any file, so text is
// handed out only if the file has the checksum that the compiler gave. Where there is none, it must
// be named as source code is, be open to the binary's owner, and be no newer than the binary.
// Any thread may ask.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/annotation/source_doubt.h"
#include "base/file.h"
#include "base/file_stamp.h"
#include "binary/checksums.h"

namespace hotline::analysis {

struct SourceSearch {
  std::string prefix;         // Goes before each path,
  uint32_t prefix_strip = 0;  // in place of this many of its first folders.
  std::string symfs;          // Without a prefix, this root is tried before the real one.
};

// What a binary says about a source file.
struct SourceClaim {
  std::string_view path;
  const binary::SourceChecksum* checksum = nullptr;
  FileStamp binary;  // See ModuleCode::source_stamp().
};

class SourceFile {
 public:
  static constexpr size_t kMaxSize = size_t{256} << 20;

  // A file that cannot be read, or is withheld, has no lines.
  SourceFile(const SourceClaim& claim, const SourceSearch& search);

  // Without its line ending; empty if there is no such line. The first is 1.
  std::string_view line(uint32_t number) const;
  size_t line_count() const { return line_starts_.empty() ? 0 : line_starts_.size() - 1; }
  bool is_unreadable() const { return line_starts_.empty() && !doubt_; }
  std::optional<SourceDoubt> doubt() const { return doubt_; }

 private:
  void find_lines();

  FileBytes bytes_;
  std::vector<uint32_t> line_starts_;  // And then the end.
  std::optional<SourceDoubt> doubt_;
};

class SourceFiles {
 public:
  explicit SourceFiles(SourceSearch search) : search_(std::move(search)) {}

  const SourceFile& at(const SourceClaim& claim);

 private:
  using Key = std::tuple<std::string, binary::SourceChecksum, uid_t, int64_t>;

  SourceSearch search_;
  std::mutex mutex_;
  std::map<Key, SourceFile> files_;
};

}  // namespace hotline::analysis
