// An input that can be read at any offset and from any thread, and need not fit in memory. One that
// does fit is mapped whole, which is fastest; of a larger one, only the parts in use are. A pipe is
// first read to its end, into memory while there is room and into a temporary file after that.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/file.h"

namespace hotline {

// Copies share the file.
class InputFile {
 public:
  // For a path that the user gave. "-" is standard input.
  explicit InputFile(const std::string& path);
  InputFile(Descriptor file, std::string name);
  static InputFile of_memory(Bytes bytes, std::string name);

  const std::string& name() const { return name_; }
  // As it was when the file was opened.
  uint64_t size() const { return size_; }
  // In nanoseconds since the Unix epoch; unknown for a pipe.
  std::optional<uint64_t> written_at() const { return written_at_; }

  // These give `size` bytes, or as many as there are from `offset` on.
  FileBytes view(uint64_t offset, uint64_t size) const;
  // A copy, so that the process does not grow by the pages that it has read.
  Bytes read(uint64_t offset, std::span<std::byte> buffer) const;

  FileBytes whole() const { return view(0, size_); }

  // The lost end of a file's last page reads as zeros, so a reader asks once it is done.
  void fail_if_shrunk() const;
  // For a reader that finds other bytes than it found before.
  [[noreturn]] void fail_changed() const;

 private:
  friend class Spool;
  InputFile() = default;

  std::string name_;
  uint64_t size_ = 0;
  std::optional<uint64_t> written_at_;
  std::shared_ptr<const Descriptor> file_;  // Null if the bytes are in memory alone.
  std::shared_ptr<const Pages> whole_;      // Null if they are too many to map at once.
};

// Gathers a stream of unknown length into an InputFile.
class Spool {
 public:
  explicit Spool(std::string name) : name_(std::move(name)) {}

  // Where the next bytes go. Then say how many of them were filled.
  std::span<std::byte> room();
  void advance(size_t filled) { buffered_ += filled; }

  uint64_t size() const { return written_ + buffered_; }
  InputFile finish() &&;

 private:
  void write_out();

  std::string name_;
  Pages buffer_;
  size_t buffered_ = 0;
  Descriptor file_;
  uint64_t written_ = 0;
};

}  // namespace hotline
