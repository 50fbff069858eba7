// Follows a path one name at a time, so that no other user can lead us to a file that they could
// not use themselves. What was found stays pinned by descriptors: nothing can be swapped between
// the check and the use. The rules, whatever the fs.protected_* settings say:
//
// - A stranger's symbolic link in or under a folder that anyone may write is never followed.
// - Elsewhere it is followed with no more than its owner's rights.
// - A file with several names is opened with no more than the rights of those who may write its
//   folder, since any of them may have made this name.
// - A stranger's file or FIFO in a folder that anyone may write is never written.
//
// A stranger is whoever is_trusted() denies.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace hotline {

struct PathRules {
  bool follows_last_link = true;
  bool makes_folders = false;         // Those on the way that are missing.
  std::optional<uid_t> on_behalf_of;  // Go only where this user could go too.
};

class ResolvedPath {
 public:
  explicit ResolvedPath(std::string path, const PathRules& rules = {});

  // Whether the path led as far as its last name, which need not exist.
  bool is_reached() const { return error_ == 0; }
  // Of what the last name stands for; nothing if that is absent.
  const std::optional<struct stat>& status() const { return status_; }
  // The last name and its folder, after links.
  int folder() const { return folder_.get(); }
  const std::string& name() const { return name_; }
  // It ends in a link such as /dev/stdout, which stands for an open file and not for a name.
  bool is_open_file() const { return is_open_file_; }
  // A regular file that holds data, unlike those of /proc and /sys, which are made up as they are
  // read: that may never end, or have effects.
  bool is_stored_file() const;

  // As open(2), but of the very file that was found. With O_CREAT, an absent one is made.
  Descriptor open(int flags, mode_t mode = 0);
  // Whether a new file may take the last name.
  bool may_replace();

  // After a failure, which also sets errno: throws "ACTION PATH: CAUSE".
  [[noreturn]] void fail(std::string_view action) const;

 private:
  bool walk(const PathRules& rules);
  bool step(std::vector<std::string>& names_left, const PathRules& rules);
  bool follow_link(std::vector<std::string>& names_left);
  bool admit_link();
  bool follow_kernel_link();
  bool may_open(int access);
  Descriptor reopen(int flags) const;
  bool all_guides_may(const struct stat& file, int access);
  struct stat folder_status() const;
  bool refuse(std::string_view cause);
  bool give_up(int error);

  std::string path_;
  Descriptor folder_;
  std::string name_;
  Descriptor entry_;
  std::optional<struct stat> status_;
  std::vector<uid_t> guides_;  // Those who chose a part of the way, and whose rights bound ours.
  int links_followed_ = 0;
  bool is_open_file_ = false;
  int error_ = 0;
  std::string_view refusal_;
};

// Opens a path that the user gave, of any kind, for reading, or throws. "-" is standard input.
Descriptor open_input(const std::string& path);

}  // namespace hotline
