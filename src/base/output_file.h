// Files that the user asked for, by the rules of base/resolved_path.h. "-" is standard output, and
// a device, a FIFO or a path such as /dev/stdout is simply written to.
#pragma once

#include <string>

#include "base/output.h"
#include "base/resolved_path.h"

namespace hotline {

// A page or an export, which appears whole at publish() or not at all. Until then it has no name,
// so nothing is left behind however the process ends. It holds source code and names, and so is
// private to us or to the caller of sudo; but an earlier file of theirs hands down its mode.
class OutputFile {
 public:
  // Throws if the path cannot be written.
  explicit OutputFile(const std::string& path, const PathRules& rules = {});

  Output& out() { return out_; }
  void publish();

 private:
  Descriptor open(const std::string& path, const PathRules& rules);
  void set_access(int fd) const;
  void copy_to(const std::string& name) const;

  std::string path_;
  std::optional<ResolvedPath> place_;  // Empty if the file is written directly.
  Descriptor file_;
  Output out_;
};

// A file that grows in place, so that it holds all that was written however the command ends.
// `flags` may have O_TRUNC or O_APPEND. Throws if the path cannot be written.
Descriptor open_log(const std::string& path, int flags, mode_t mode = 0666);

// How messages name the file at `path`.
std::string output_name(const std::string& path);

}  // namespace hotline
