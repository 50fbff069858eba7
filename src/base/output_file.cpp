#include "base/output_file.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <tuple>

#include "base/error.h"
#include "base/temporary_file.h"
#include "base/users.h"

namespace hotline {
namespace {

// Puts off the signals that ask us to end. Blocking them would only hand them to another thread.
class SignalDelay {
 public:
  SignalDelay() {
    struct sigaction note{};
    note.sa_handler = [](int number) { arrived() = number; };
    note.sa_flags = SA_RESTART;
    for (size_t at = 0; at < kSignals.size(); ++at) ::sigaction(kSignals[at], &note, &before_[at]);
  }
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay() {
    for (size_t at = 0; at < kSignals.size(); ++at)
      ::sigaction(kSignals[at], &before_[at], nullptr);
    if (const int number = arrived().exchange(0)) ::kill(::getpid(), number);
  }

 private:
  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

  // A handler has no argument through which to reach an object.
  static std::atomic<int>& arrived() {
    static std::atomic<int> number = 0;
    return number;
  }

  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace

OutputFile::OutputFile(const std::string& path, const PathRules& rules)
    : path_(output_name(path)), file_(open(path, rules)), out_(file_.get(), path_) {}

Descriptor OutputFile::open(const std::string& path, const PathRules& rules) {
  if (path == "-") return open_log(path, 0);
  PathRules without_changes = rules;
  without_changes.makes_folders = false;
  ResolvedPath place(path, without_changes);
  // Missing folders wait for publish() too. Until then the file is in the last one that exists.
  if (rules.makes_folders && !place.is_reached() && errno == ENOENT) {
    const SignalDelay delay;
    Descriptor file = create_nameless_file(place.folder());
    if (!file) fail_errno("cannot create", path);
    place_ = std::move(place);
    return file;
  }
  const bool is_direct = place.is_open_file() || (place.status() && !place.is_stored_file());
  Descriptor file;
  if (is_direct) {
    file = place.open(O_WRONLY);
  } else if (place.may_replace()) {
    const SignalDelay delay;
    file = create_nameless_file(place.folder());
  }
  if (!file) place.fail("cannot create");
  if (!is_direct) place_ = std::move(place);
  return file;
}

void OutputFile::publish() {
  out_.finish();
  if (!place_) return;
  if (!place_->is_reached() &&
      !place_.emplace(path_, PathRules{.makes_folders = true}).may_replace())
    place_->fail("cannot create");
  set_access(file_.get());
  const int folder = place_->folder();
  const std::string draft = draft_name();
  const SignalDelay delay;
  try {
    // A link cannot replace a file, so that takes two steps.
    const std::string nameless = fmt::format("/proc/self/fd/{}", file_.get());
    if (::linkat(AT_FDCWD, nameless.c_str(), folder, draft.c_str(), AT_SYMLINK_FOLLOW) != 0)
      copy_to(draft);
    if (::renameat(folder, draft.c_str(), folder, place_->name().c_str()) != 0)
      fail_errno("cannot create", path_);
  } catch (const Error&) {
    ::unlinkat(folder, draft.c_str(), 0);
    throw;
  }
}

// A file system that knows no owners or modes refuses these, and nothing is lost.
void OutputFile::set_access(int fd) const {
  const std::optional<Account> caller = sudo_caller();
  const std::optional<struct stat>& earlier = place_->status();
  if (earlier && (earlier->st_uid == ::geteuid() || (caller && earlier->st_uid == caller->user))) {
    // The mode is meant for the earlier file's group alone.
    const bool has_group = ::fchown(fd, earlier->st_uid, earlier->st_gid) == 0;
    ::fchmod(fd, earlier->st_mode & (has_group ? 0777 : 0707));
  } else if (caller) {
    std::ignore = ::fchown(fd, caller->user, caller->group);
  }
}

void OutputFile::copy_to(const std::string& name) const {
  Descriptor copy = create_draft(place_->folder(), name);
  if (!copy) fail_errno("cannot create", path_);
  set_access(copy.get());
  off_t offset = 0;
  while (const ssize_t sent = ::sendfile(copy.get(), file_.get(), &offset, size_t{1} << 30)) {
    if (sent < 0) fail_errno("cannot write", path_);
  }
  // NFS tells of a full disk only now.
  if (::close(copy.release()) != 0) fail_errno("cannot write", path_);
}

Descriptor open_log(const std::string& path, int flags, mode_t mode) {
  if (path == "-") {
    Descriptor copy(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!copy) fail_errno("cannot write", output_name(path));
    return copy;
  }
  ResolvedPath place(path);
  Descriptor file = place.open(O_WRONLY | O_CREAT | flags, mode);
  if (!file) place.fail("cannot create");
  return file;
}

std::string output_name(const std::string& path) { return path == "-" ? "standard output" : path; }

}  // namespace hotline
