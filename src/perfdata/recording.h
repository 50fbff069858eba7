// An opened perf.data: a file, a pipe, or the folder that `perf record --threads` writes. Whatever
// can be saved from a damaged one is, and warnings() tells the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/input_file.h"
#include "base/progress.h"
#include "perfdata/metadata.h"
#include "perfdata/record_index.h"

namespace hotline::perfdata {

// Whether it begins as a perf.data of any version or byte order does.
bool has_magic(const InputFile& file);

// The file that holds the header: `path` itself, unless that is a folder.
std::string main_file_of(const std::string& path);

// With `Description`, the index is left empty where the header tells all: such a file opens at
// once, however large it is.
enum class Extent : uint8_t { Whole, Description };

class Recording {
 public:
  // `file` holds main_file_of(path). Throws if it is not a recording.
  Recording(std::string path, InputFile file, Progress& progress, Extent extent = Extent::Whole);

  const Attributes& attributes() const { return metadata_.attributes; }
  const Features& features() const { return metadata_.features; }
  const RecordIndex& index() const { return index_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  bool is_pipe() const { return header_.size == kPipeHeaderSize; }
  const FileHeader& header() const { return header_; }
  // In nanoseconds since the Unix epoch; unknown for a pipe.
  std::optional<uint64_t> written_at() const { return files_.front().written_at(); }
  // Call after reading samples, which are still in the file.
  void fail_if_shrunk() const;

 private:
  void read(Progress& progress);
  void read_header(const InputFile& file);
  // Returns what is wrong if the data ends early, and else nothing.
  std::string read_data_section(const InputFile& file, Progress& progress);
  void read_thread_files(bool expect_cut, Progress& progress);
  void read_records(const InputFile& file, Section records, bool expect_cut, Progress& progress);

  Extent extent_;
  std::string path_;
  std::string name_;  // For messages.
  std::vector<InputFile> files_;
  FileHeader header_{};
  Metadata metadata_;
  RecordIndex index_;
  std::vector<std::string> warnings_;
};

}  // namespace hotline::perfdata
