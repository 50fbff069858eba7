#include "base/temporary_file.h"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.h"
#include "base/resolved_path.h"

namespace hotline {
namespace {

std::string temporary_folder() {
  const char* const chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

}  // namespace

std::string name_of_temporary_file() {
  return "what exceeds the memory to " + temporary_folder() + " (TMPDIR chooses the folder)";
}

Descriptor open_temporary_file() {
  const ResolvedPath place(temporary_folder() + '/');
  return place.is_reached() ? create_nameless_file(place.folder()) : Descriptor();
}

Descriptor create_nameless_file(int folder) {
  Descriptor file(::openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  if (file || errno != EOPNOTSUPP) return file;
  // NFS and FAT have no such files, but a name can be taken away.
  const std::string name = draft_name();
  file = create_draft(folder, name);
  if (file) ::unlinkat(folder, name.c_str(), 0);
  return file;
}

std::string draft_name() {
  uint64_t number = 0;
  if (::getrandom(&number, sizeof number, 0) < 0) fail_errno("cannot name", "a temporary file");
  return fmt::format(".hotline-{:016x}", number);
}

Descriptor create_draft(int folder, const std::string& name) {
  return Descriptor(::openat(folder, name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

}  // namespace hotline
