#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/closed_pipe.h"
#include "base/input_file.h"

namespace hotline {
namespace {

ssize_t read_some(int fd, void* into, size_t size) {
  return TEMP_FAILURE_RETRY(::read(fd, into, size));
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ < 0) return;
  const int reason = errno;
  ::close(fd_);
  errno = reason;
}

std::optional<std::string> read_small_file(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::string text;
  for (size_t size = 0;;) {
    if (size == text.size()) text.resize(size * 2 + 4096);
    const ssize_t got = read_some(file.get(), text.data() + size, text.size() - size);
    if (got < 0) return std::nullopt;
    size += static_cast<size_t>(got);
    if (got == 0) {
      text.resize(size);
      return text;
    }
  }
}

void write_all(int fd, Bytes bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (written < 0 && errno == EPIPE) throw ClosedPipe(fmt::format("nobody reads {}", name));
    if (written < 0) fail_errno("cannot write", name);
    bytes = bytes.subspan(static_cast<size_t>(written));
  }
}

FileBytes FileBytes::of_input(const std::string& path) { return InputFile(path).whole(); }

FileBytes FileBytes::of_descriptor(int fd, std::string_view name) {
  return InputFile(Descriptor(::fcntl(fd, F_DUPFD_CLOEXEC, 0)), std::string(name)).whole();
}

}  // namespace hotline
