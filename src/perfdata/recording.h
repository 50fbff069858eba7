// An opened perf.data: a file, a pipe, or the folder that `perf record --threads` writes. Whatever
// can be saved from a damaged one is, and warnings() tells the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/progress.h"
#include "perfdata/metadata.h"
#include "perfdata/record_index.h"

namespace hotline::perfdata {

// Whether the bytes begin as a perf.data of any version or byte order does.
bool has_magic(Bytes file);

// The file that holds the header: `path` itself, unless that is a folder.
std::string main_file_of(const std::string& path);

class Recording {
 public:
  // `file` holds main_file_of(path). Throws if it is not a recording.
  Recording(std::string path, FileBytes file, Progress& progress);

  const Attributes& attributes() const { return metadata_.attributes; }
  const Features& features() const { return metadata_.features; }
  const RecordIndex& index() const { return index_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  bool is_pipe() const { return header_.size == kPipeHeaderSize; }
  const FileHeader& header() const { return header_; }
  // In nanoseconds since the Unix epoch; unknown on standard input.
  std::optional<uint64_t> written_at() const { return written_at_; }

 private:
  void read(Progress& progress);
  void read_header(Bytes file);
  // Returns what is wrong if the data ends early, and else nothing.
  std::string read_data_section(Bytes file, Progress& progress);
  void read_thread_files(bool expect_cut, Progress& progress);
  void read_records(Bytes records, const std::string& name, bool expect_cut, Progress& progress);

  std::string path_;
  std::string name_;  // For messages.
  std::vector<FileBytes> files_;
  std::vector<Column<std::byte>> decompressed_;
  FileHeader header_{};
  Metadata metadata_;
  RecordIndex index_;
  std::vector<std::string> warnings_;
  std::optional<uint64_t> written_at_;
};

}  // namespace hotline::perfdata
