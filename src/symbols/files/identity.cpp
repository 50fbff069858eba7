#include "symbols/files/identity.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>

#include <ctime>

#include "base/file.h"
#include "base/timespec.h"
#include "binary/elf_file.h"

namespace hotline::symbols {
namespace {

constexpr const char* kReplaced = "was replaced after the recording";
constexpr const char* kChanged = "was changed after the recording";
constexpr const char* kUnproven = "is not known to be the recorded file";

uint64_t now_on(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return nanos_of(time);
}

utsname this_system() {
  utsname system{};
  ::uname(&system);
  return system;
}

bool is_other_host(const Origin& origin) {
  return !origin.host_name.empty() && origin.host_name != this_system().nodename;
}

// File systems give a deleted file's number to the next one, with a new generation.
bool is_other_generation(int fd, const Inode& inode) {
  uint64_t generation = 0;
  return inode.generation != 0 && ::ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
         static_cast<uint32_t>(generation) != static_cast<uint32_t>(inode.generation);
}

}  // namespace

std::string doubt_about_file(int fd, const Module& module, const Origin& origin, bool is_copy) {
  struct stat status{};
  if (::fstat(fd, &status) != 0) return kUnproven;
  // Unlike the time of modification, this one cannot be set back, as `cp -p` does.
  const bool is_newer = origin.written_at && nanos_of(status.st_ctim) > *origin.written_at;
  if (!module.inode || module.inode->number == 0) {
    if (is_copy) return {};
    if (is_other_host(origin)) return kUnproven;
    return is_newer ? kChanged : "";
  }
  const Inode& inode = *module.inode;
  // Under overlayfs and btrfs, stat names another device than the recording does, and overlayfs may
  // keep a layer's number in the inode's top bits.
  constexpr uint64_t kNumberBits = (uint64_t{1} << 48) - 1;
  const bool same_device = status.st_dev == makedev(inode.major, inode.minor);
  const bool same_number = ((status.st_ino ^ inode.number) & kNumberBits) == 0;
  if (is_copy && !(same_device && same_number)) return {};
  if (!same_number) return same_device ? kReplaced : kUnproven;
  if (is_other_generation(fd, inode)) return kReplaced;
  return is_newer ? kChanged : "";
}

bool is_running_kernel(const BuildId& build_id, const Origin& origin) {
  const BuildId running = build_id.empty() ? BuildId() : build_id_in_sysfs("/sys/kernel/notes");
  if (!running.empty()) return running == build_id;
  // A kernel can be rebuilt under the same release, but not without a reboot.
  return origin.kernel_release == this_system().release && is_from_this_boot(origin);
}

bool is_from_this_boot(const Origin& origin) {
  const uint64_t boot = now_on(CLOCK_REALTIME) - now_on(CLOCK_BOOTTIME);
  return !is_other_host(origin) && origin.written_at.value_or(boot) >= boot;
}

BuildId build_id_in_sysfs(const std::string& path) {
  return binary::build_id_in_notes(as_bytes(read_small_file(path).value_or("")));
}

}  // namespace hotline::symbols
