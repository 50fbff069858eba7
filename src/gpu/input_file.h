// A GPU file that can be read at any offset, from any thread. A pipe is first copied to a
// temporary file, so that no input has to fit in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/file.h"

namespace hotline::gpu {

class InputFile {
 public:
  enum class Kind : uint8_t { OaRecording, PerfRecording, Log };

  // "-" is standard input.
  explicit InputFile(const std::string& path);

  const std::string& name() const { return name_; }
  // A path that opens the same bytes again, even if they came through a pipe.
  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }
  Kind kind() const;

  // Fills `buffer`, or as much of it as the file has left.
  Bytes read(uint64_t offset, std::span<std::byte> buffer) const;
  FileBytes whole() const { return FileBytes::of_descriptor(file_.get(), name_); }

 private:
  void copy_to_temporary_file();

  std::string name_;
  std::string path_;
  Descriptor file_;
  uint64_t size_ = 0;
};

}  // namespace hotline::gpu
