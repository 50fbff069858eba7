// Whose a file is, and when it was last written.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>

namespace hotline {

struct FileStamp {
  uid_t owner = 0;
  int64_t modified = 0;  // In nanoseconds since the Unix epoch.
};

inline std::optional<FileStamp> stamp_of(int fd) {
  struct stat status{};
  if (::fstat(fd, &status) != 0) return std::nullopt;
  const uint64_t seconds = status.st_mtim.tv_sec;
  return FileStamp{status.st_uid,
                   static_cast<int64_t>(seconds * 1'000'000'000 + status.st_mtim.tv_nsec)};
}

}  // namespace hotline
