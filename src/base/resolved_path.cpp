#include "base/resolved_path.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "base/error.h"
#include "base/users.h"
#include "base/words.h"

namespace hotline {
namespace {

constexpr int kMostLinks = 40;  // As in the kernel.
constexpr int kPin = O_PATH | O_CLOEXEC;
constexpr ino_t kRootOfProc = 1;

constexpr uint32_t kConfigfsMagic = 0x62656570;  // Not in the kernel's public headers.
constexpr std::array<uint32_t, 14> kKernelFileSystems = {
    PROC_SUPER_MAGIC,   SYSFS_MAGIC,         DEBUGFS_MAGIC,  TRACEFS_MAGIC,  SECURITYFS_MAGIC,
    CGROUP_SUPER_MAGIC, CGROUP2_SUPER_MAGIC, BPF_FS_MAGIC,   EFIVARFS_MAGIC, PSTOREFS_MAGIC,
    SELINUX_MAGIC,      NSFS_MAGIC,          BINFMTFS_MAGIC, kConfigfsMagic};

uint32_t file_system_of(int fd) {
  struct statfs system{};
  ::fstatfs(fd, &system);
  return static_cast<uint32_t>(system.f_type);
}

std::optional<struct stat> status_of(int fd) {
  struct stat status{};
  return ::fstat(fd, &status) == 0 ? std::optional(status) : std::nullopt;
}

bool is_same(const std::optional<struct stat>& one, const struct stat& other) {
  return one && one->st_dev == other.st_dev && one->st_ino == other.st_ino;
}

bool is_public(const struct stat& folder) { return (folder.st_mode & S_IWOTH) != 0; }

bool is_under_public_folder(int folder) {
  Descriptor above;
  for (std::optional<struct stat> status = status_of(folder); status;) {
    if (is_public(*status)) return true;
    above = Descriptor(::openat(above ? above.get() : folder, "..", kPin));
    const struct stat below = *status;
    status = status_of(above.get());
    if (is_same(status, below)) break;
  }
  return false;
}

// The first name ends up last. A final slash counts as ".", so that it asks for a folder.
void push_names(std::string_view path, std::vector<std::string>& names) {
  if (path.ends_with('/')) names.emplace_back(".");
  while (!path.empty()) {
    const size_t start = path.rfind('/') + 1;
    if (start < path.size()) names.emplace_back(path.substr(start));
    path = path.substr(0, std::max<size_t>(start, 1) - 1);
  }
}

}  // namespace

ResolvedPath::ResolvedPath(std::string path, const PathRules& rules) : path_(std::move(path)) {
  if (rules.on_behalf_of) guides_.push_back(*rules.on_behalf_of);
  if (!walk(rules)) status_.reset();
}

bool ResolvedPath::walk(const PathRules& rules) {
  if (path_.empty() || path_.find('\0') != std::string::npos) return give_up(ENOENT);
  if (path_.size() >= PATH_MAX) return give_up(ENAMETOOLONG);
  folder_ = Descriptor(::open(path_.starts_with('/') ? "/" : ".", kPin));
  if (!folder_) return give_up(errno);
  std::vector<std::string> names_left;
  push_names(path_, names_left);
  while (!names_left.empty()) {
    if (!step(names_left, rules)) return false;
  }
  return true;
}

bool ResolvedPath::step(std::vector<std::string>& names_left, const PathRules& rules) {
  name_ = std::move(names_left.back());
  names_left.pop_back();
  const bool is_last = names_left.empty();
  if (!guides_.empty() && !all_guides_may(folder_status(), X_OK)) return false;
  if (!is_last) {
    // Without O_DIRECTORY, a folder that is mounted on demand would not be.
    const auto enter = [&] {
      return Descriptor(::openat(folder(), name_.c_str(), kPin | O_NOFOLLOW | O_DIRECTORY));
    };
    Descriptor next = enter();
    if (!next && errno == ENOENT && rules.makes_folders) {
      if (!all_guides_may(folder_status(), W_OK)) return false;
      if (::mkdirat(folder(), name_.c_str(), 0777) != 0 && errno != EEXIST) return give_up(errno);
      next = enter();
    }
    if (next) {
      folder_ = std::move(next);
      return true;
    }
  }
  status_.reset();
  entry_ = Descriptor(::openat(folder(), name_.c_str(), kPin | O_NOFOLLOW));
  if (entry_) status_ = status_of(entry_.get());
  if (!status_) return (is_last && errno == ENOENT) || give_up(errno);
  if (!S_ISLNK(status_->st_mode)) return is_last || give_up(ENOTDIR);
  return (is_last && !rules.follows_last_link) || follow_link(names_left);
}

bool ResolvedPath::follow_link(std::vector<std::string>& names_left) {
  if (++links_followed_ > kMostLinks) return give_up(ELOOP);
  const bool is_in_proc = file_system_of(entry_.get()) == PROC_SUPER_MAGIC;
  if (is_in_proc && folder_status().st_ino != kRootOfProc) {
    if (!follow_kernel_link()) return false;
    is_open_file_ = names_left.empty();
    if (!is_open_file_) folder_ = std::move(entry_);
    return true;
  }
  if (!is_in_proc && !admit_link()) return false;
  std::string target(PATH_MAX, '\0');
  const ssize_t size = ::readlinkat(entry_.get(), "", target.data(), target.size());
  if (size <= 0) return give_up(size < 0 ? errno : ENOENT);
  target.resize(size);
  if (target.starts_with('/')) folder_ = Descriptor(::open("/", kPin));
  push_names(target, names_left);
  return true;
}

bool ResolvedPath::admit_link() {
  const uid_t owner = status_->st_uid;
  // A link can itself be given a second name, by anyone.
  if ((!is_trusted(owner) && is_under_public_folder(folder())) ||
      (status_->st_nlink > 1 && is_public(folder_status()))) {
    return refuse("it leads through another user's link in a shared folder");
  }
  // In a user namespace, the system's own links belong to nobody, as its root folder does.
  struct stat root{};
  if (!is_trusted(owner) && (::stat("/", &root) != 0 || root.st_uid != owner))
    guides_.push_back(owner);
  return true;
}

// A process's root, executable or descriptor. The text of such a link is only a description.
bool ResolvedPath::follow_kernel_link() {
  if (std::ranges::any_of(guides_, [&](uid_t guide) { return guide != status_->st_uid; }))
    return refuse("another user's link leads to a process that is not theirs");
  entry_ = Descriptor(::openat(folder(), name_.c_str(), kPin));
  if (!entry_) return give_up(errno);
  status_ = status_of(entry_.get());
  return true;
}

bool ResolvedPath::is_stored_file() const {
  return status_ && S_ISREG(status_->st_mode) &&
         std::ranges::count(kKernelFileSystems, file_system_of(entry_.get())) == 0;
}

Descriptor ResolvedPath::open(int flags, mode_t mode) {
  flags |= O_CLOEXEC | O_NOCTTY;
  const int direction = flags & O_ACCMODE;
  Descriptor file;
  if (!is_reached() || (!status_ && (flags & O_CREAT) == 0)) {
    give_up(is_reached() ? ENOENT : error_);
  } else if (!status_) {
    if (!may_replace()) return file;
    file = Descriptor(::openat(folder(), name_.c_str(), flags | O_EXCL, mode));
    // Commands that share a log may start together.
    if (!file && errno == EEXIST) return (*this = ResolvedPath(path_)).open(flags & ~O_CREAT);
    if (!file) give_up(errno);
  } else if (may_open((direction != O_WRONLY ? R_OK : 0) | (direction != O_RDONLY ? W_OK : 0))) {
    // Nothing is cut off until it is known to be the file that was checked.
    file = reopen(flags & ~(O_CREAT | O_TRUNC));
    const bool empties = (flags & O_TRUNC) != 0 && S_ISREG(status_->st_mode) && !is_open_file_;
    if (file && !is_same(status_of(file.get()), *status_)) {
      refuse("it was replaced while it was being opened");
    } else if (!file || (empties && ::ftruncate(file.get(), 0) != 0)) {
      give_up(errno);
    }
  }
  return is_reached() ? std::move(file) : Descriptor();
}

Descriptor ResolvedPath::reopen(int flags) const {
  if (!is_open_file_) return Descriptor(::openat(folder(), name_.c_str(), flags | O_NOFOLLOW));
  // Opened anew, a file of our own would be written from its start, and a socket not at all.
  const int own = parse_number<int>(name_).value_or(-1);
  if ((flags & O_ACCMODE) == O_WRONLY && is_same(status_of(own), *status_))
    return Descriptor(::fcntl(own, F_DUPFD_CLOEXEC, 0));
  return Descriptor(::open(fmt::format("/proc/self/fd/{}", entry_.get()).c_str(), flags));
}

bool ResolvedPath::may_open(int access) {
  const struct stat& file = *status_;
  if (!all_guides_may(file, access)) return false;
  const bool has_other_names = file.st_nlink > 1 && !S_ISDIR(file.st_mode);
  const bool writes_for_stranger = (access & W_OK) != 0 && !is_trusted(file.st_uid) &&
                                   (S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode));
  if (is_open_file_ || (!has_other_names && !writes_for_stranger)) return true;
  const struct stat parent = folder_status();
  if (writes_for_stranger && is_public(parent))
    return refuse("it belongs to another user, and lies in a shared folder");
  if (!has_other_names || (!is_public(parent) && is_trusted(parent.st_uid))) return true;
  return mode_allows(file, is_public(parent) ? kAnyUser : parent.st_uid, access) ||
         refuse("it is a hard link that another user may have made");
}

bool ResolvedPath::may_replace() {
  if (!is_reached()) return give_up(error_);
  return all_guides_may(folder_status(), W_OK) && (!status_ || all_guides_may(*status_, W_OK));
}

bool ResolvedPath::all_guides_may(const struct stat& file, int access) {
  return std::ranges::all_of(guides_,
                             [&](uid_t guide) { return mode_allows(file, guide, access); }) ||
         refuse("another user's link leads where that user has no access");
}

struct stat ResolvedPath::folder_status() const {
  struct stat status{};
  ::fstat(folder(), &status);
  return status;
}

bool ResolvedPath::refuse(std::string_view cause) {
  refusal_ = cause;
  return give_up(EACCES);
}

bool ResolvedPath::give_up(int error) {
  errno = error_ = error;
  return false;
}

void ResolvedPath::fail(std::string_view action) const {
  if (!refusal_.empty()) hotline::fail("{} {}: {}", action, path_, refusal_);
  if (error_ != 0) errno = error_;
  fail_errno(action, path_);
}

Descriptor open_input(const std::string& path) {
  if (path == "-") {
    Descriptor copy(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!copy) fail_errno("cannot open", "standard input");
    return copy;
  }
  ResolvedPath resolved(path);
  Descriptor file = resolved.open(O_RDONLY);
  if (!file) resolved.fail("cannot open");
  return file;
}

Descriptor open_regular_file(const std::string& path) {
  ResolvedPath resolved(path);
  if (!resolved.status() || resolved.is_stored_file()) return resolved.open(O_RDONLY | O_NONBLOCK);
  errno = S_ISDIR(resolved.status()->st_mode) ? EISDIR : EINVAL;
  return Descriptor();
}

}  // namespace hotline
