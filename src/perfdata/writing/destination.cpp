#include "perfdata/writing/destination.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/output_file.h"
#include "base/temporary_file.h"

namespace hotline::perfdata {
namespace {

bool is_standard_output(const struct stat& file) {
  struct stat output{};
  return ::fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
         output.st_ino == file.st_ino;
}

}  // namespace

Destination::Destination(std::string path) : path_(std::move(path)) {
  if (path_.empty()) fail_usage("the recording's path is empty");
  path_ == "-" ? take_standard_output() : open_path();
}

void Destination::take_standard_output() {
  if (::isatty(STDOUT_FILENO) != 0) fail_usage("a recording cannot go to a terminal; use a pipe");
  file_ = open_log("-", 0);
  path_ = output_name(path_);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Destination::open_path() {
  ResolvedPath target(path_);
  if (!target.is_reached()) target.fail("cannot write");
  if (target.is_open_file() && target.status() && is_standard_output(*target.status()))
    return take_standard_output();
  if (target.is_open_file() || (target.status() && !target.is_stored_file())) {
    file_ = target.open(O_WRONLY);
    if (!file_) target.fail("cannot write");
    return;
  }
  // As with perf, a link to a file is itself what becomes PATH.old.
  place_.emplace(path_, PathRules{.follows_last_link = false});
  draft_name_ = draft_name();
  if (place_->may_replace()) file_ = create_draft(place_->folder(), draft_name_);
  if (!file_) place_->fail("cannot write");
}

Destination::~Destination() {
  if (place_ && !draft_name_.empty()) ::unlinkat(place_->folder(), draft_name_.c_str(), 0);
}

void Destination::publish() {
  if (!place_ || draft_name_.empty()) return;
  const int folder = place_->folder();
  const char* const name = place_->name().c_str();
  struct stat status{};
  if (::fstatat(folder, name, &status, 0) == 0 && status.st_size > 0) {
    // Recording has begun, and must not wait while a large file is freed, or while ext4 flushes
    // one that is renamed over another.
    const std::string old = place_->name() + ".old";
    discarded_ = Descriptor(::openat(folder, old.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    ::unlinkat(folder, old.c_str(), 0);
    if (::renameat(folder, name, folder, old.c_str()) != 0)
      fail_errno("cannot keep the earlier recording as", path_ + ".old");
  }
  if (::renameat(folder, draft_name_.c_str(), folder, name) != 0) fail_errno("cannot write", path_);
  draft_name_.clear();
}

}  // namespace hotline::perfdata
