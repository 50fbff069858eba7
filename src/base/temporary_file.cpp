#include "base/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace hotline {

std::string temporary_folder() {
  const char* const chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

Descriptor open_temporary_file() {
  std::string path = temporary_folder() + "/hotline-XXXXXX";
  Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (file) ::unlink(path.c_str());
  return file;
}

}  // namespace hotline
