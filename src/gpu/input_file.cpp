#include "gpu/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "gpu/oa/file_format.h"

namespace hotline::gpu {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      path_(path),
      file_(path == "-" ? ::dup(STDIN_FILENO)
                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY)) {
  struct stat status{};
  if (!file_ || ::fstat(file_.get(), &status) != 0) fail_errno("cannot open", name_);
  if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  } else {
    copy_to_temporary_file();
  }
  if (size_ == 0) fail("{} is empty", name_);
}

void InputFile::copy_to_temporary_file() {
  std::string copy_path = std::filesystem::temp_directory_path() / "hotline-XXXXXX";
  Descriptor copy(::mkostemp(copy_path.data(), O_CLOEXEC));
  if (!copy) fail_errno("cannot create", copy_path);
  ::unlink(copy_path.c_str());
  std::vector<std::byte> block(size_t{1} << 20);
  while (const ssize_t got = TEMP_FAILURE_RETRY(::read(file_.get(), block.data(), block.size()))) {
    if (got < 0) fail_errno("cannot read", name_);
    write_all(copy.get(), Bytes(block).first(got), copy_path);
    size_ += got;
  }
  file_ = std::move(copy);
  path_ = fmt::format("/proc/self/fd/{}", file_.get());
}

InputFile::Kind InputFile::kind() const {
  std::array<std::byte, 8> buffer{};
  const Bytes start = read(0, buffer);
  if (as_text(start).starts_with("PERF")) return Kind::PerfRecording;
  return oa::driver_of(start) ? Kind::OaRecording : Kind::Log;
}

Bytes InputFile::read(uint64_t offset, std::span<std::byte> buffer) const {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t got = TEMP_FAILURE_RETRY(::pread(
        file_.get(), &buffer[filled], buffer.size() - filled, static_cast<off_t>(offset + filled)));
    if (got < 0) fail_errno("cannot read", name_);
    if (got == 0) break;
    filled += got;
  }
  return buffer.first(filled);
}

}  // namespace hotline::gpu
