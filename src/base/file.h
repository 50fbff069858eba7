// Descriptors, and whole files as bytes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "base/pages.h"

namespace hotline {

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// Opens a path that a recording named, and so one that nobody vouches for: a device or FIFO is
// never opened. On failure the descriptor is empty and errno is set.
Descriptor open_regular_file(const std::string& path);

// The contents of a small regular file, also one under /proc or /sys, or nothing if unreadable.
std::optional<std::string> read_small_file(const std::string& path);

// Writes everything, or throws an Error that names `name`.
void write_all(int fd, Bytes bytes, std::string_view name);

// Bytes of a file, and the memory that holds them. base/input_file.h gives parts of large files.
class FileBytes {
 public:
  FileBytes() = default;
  FileBytes(std::shared_ptr<const Pages> pages, Bytes bytes)
      : pages_(std::move(pages)), bytes_(bytes) {}

  // For a path that the user gave. "-" is standard input.
  static FileBytes of_input(const std::string& path);
  static FileBytes of_descriptor(int fd, std::string_view name);

  Bytes bytes() const { return bytes_; }
  std::string_view text() const { return as_text(bytes_); }

 private:
  std::shared_ptr<const Pages> pages_;
  Bytes bytes_;
};

}  // namespace hotline
