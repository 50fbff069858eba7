// Preloaded, it makes perf_event_open fail with REFUSAL, but for attributes of which UNLESS holds.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/types.h>

#ifndef UNLESS
#define UNLESS 0
#endif

long syscall(long number, ...) {
  va_list list;
  va_start(list, number);
  long a[6];
  for (int i = 0; i < 6; ++i) a[i] = va_arg(list, long);
  va_end(list);
  const struct perf_event_attr* attr = (void*)a[0];
  if (number == SYS_perf_event_open && !(UNLESS)) return errno = REFUSAL, -1;
  long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

#ifdef UNSCHEDULED
// As for a pinned event that found no counter.
ssize_t read(int fd, void* buffer, size_t size) {
  uint64_t id;
  ssize_t (*real)(int, void*, size_t) = dlsym(RTLD_NEXT, "read");
  return ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 ? 0 : real(fd, buffer, size);
}
#endif
