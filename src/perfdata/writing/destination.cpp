#include "perfdata/writing/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.h"

namespace hotline::perfdata {

namespace {

// Links such as /dev/stdout stand for a descriptor, and must never be renamed or replaced.
bool is_device_or_pipe(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return false;
  if (!S_ISREG(status.st_mode)) return true;
  return (path.starts_with("/dev/") || path.starts_with("/proc/")) &&
         ::lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

}  // namespace

Destination::Destination(std::string path) : path_(std::move(path)) {
  if (path_.empty()) fail_usage("the recording's path is empty");
  if (path_ == "-") {
    take_standard_output();
  } else if (is_device_or_pipe(path_)) {
    is_stream_ = true;
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    std::string draft = path_ + ".XXXXXX";
    file_ = Descriptor(::mkostemp(draft.data(), O_CLOEXEC));
    if (file_) draft_path_ = std::move(draft);
  }
  if (!file_) fail_errno("cannot write", path_);
}

void Destination::take_standard_output() {
  if (::isatty(STDOUT_FILENO) != 0) fail_usage("a recording cannot go to a terminal; use a pipe");
  path_ = "standard output";
  is_stream_ = true;
  file_ = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  if (file_) ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

Destination::~Destination() {
  if (!draft_path_.empty()) ::unlink(draft_path_.c_str());
}

void Destination::publish() {
  if (draft_path_.empty()) return;
  struct stat status{};
  if (::stat(path_.c_str(), &status) == 0 && status.st_size > 0) {
    // Recording has begun, and must not wait while a large file is freed, or while ext4 flushes
    // one that is renamed over another.
    const std::string old = path_ + ".old";
    discarded_ = open_regular_file(old);
    ::unlink(old.c_str());
    if (std::rename(path_.c_str(), old.c_str()) != 0) {
      fail_errno("cannot keep the earlier recording as", old);
    }
  }
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail_errno("cannot write", path_);
  draft_path_.clear();
}

}  // namespace hotline::perfdata
