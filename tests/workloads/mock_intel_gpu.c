// Preloaded, it stands in for the kernel's side of i915 and xe: their PMUs and their OA ioctls.
// MOCK_STREAM names a file of the bytes that the OA stream gives, and MOCK_LOG gets what was asked.
// MOCK_DENIED makes privileged calls fail. xe's structures are read by their offsets in xe_drm.h.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libdrm/i915_drm.h>
#include <linux/ioctl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { kI915Pmu = 1001, kXePmu = 1002, kPowerPmu = 1003, kMaxFds = 1024, kMaxEvents = 32 };

static struct Group {
  uint64_t size, reads, per_read[kMaxEvents];
} groups[kMaxFds];
static int stream = -1, stream_file, loss_is_due;

static int failure(int reason) {
  errno = reason;
  return -1;
}

static void note(const char* name, uint64_t key, uint64_t value) {
  FILE* log = fopen(getenv("MOCK_LOG"), "a");
  fprintf(log, "%s %lu %lu\n", name, key, value);
  fclose(log);
}

// What an event gains between two reads, which are half a second apart; -1 if there is none.
static int64_t gain(uint32_t type, uint64_t config) {
  if (type != kXePmu) return config;
  const unsigned event = config & 0xfff, instance = config >> 12 & 0xff;
  const unsigned engine_class = config >> 20 & 0xff, gt = config >> 60;
  if (gt > 1) return -1;
  if (event == 1) return 100;
  if (event >= 4) return event * 200 + gt;
  if (gt == 0 ? engine_class != 0 || instance > 0 : engine_class != 2 || instance > 1) return -1;
  return event == 3 ? 1000 : 250 * (1 + gt + instance);
}

long syscall(long number, ...) {
  va_list list;
  va_start(list, number);
  long a[6];
  for (int i = 0; i < 6; ++i) a[i] = va_arg(list, long);
  const struct perf_event_attr* attr = (void*)a[0];
  if (number != SYS_perf_event_open || attr->type < kI915Pmu || attr->type > kPowerPmu) {
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  }
  if (getenv("MOCK_DENIED")) return failure(EACCES);
  if ((int)a[1] != -1 || (int)a[2] < 0 || attr->sample_period) return failure(EINVAL);
  if (attr->read_format != (PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED)) abort();
  if (gain(attr->type, attr->config) < 0) return failure(ENOENT);
  const int fd = open("/dev/null", O_RDONLY);
  struct Group* group = &groups[(int)a[3] < 0 ? fd : (int)a[3]];
  group->per_read[group->size++] = gain(attr->type, attr->config);
  return fd;
}

ssize_t read(int fd, void* buffer, size_t size) {
  ssize_t (*real)(int, void*, size_t) = dlsym(RTLD_NEXT, "read");
  if (fd >= 0 && fd < kMaxFds && groups[fd].size) {
    struct Group* group = &groups[fd];
    uint64_t* words = buffer;
    words[0] = group->size;
    words[1] = ++group->reads * 500000000;
    for (size_t i = 0; i < group->size; ++i) words[2 + i] = group->reads * group->per_read[i];
    return (group->size + 2) * 8;
  }
  if (fd != stream || fd < 0) return real(fd, buffer, size);
  if (loss_is_due) return failure(EIO);
  const ssize_t got = real(stream_file, buffer, size);
  return got ? got : failure(EAGAIN);
}

// Its descriptor never becomes readable: the recorder drains it whenever it wakes.
static int open_stream(void) {
  if (getenv("MOCK_DENIED")) return failure(EACCES);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) abort();
  stream_file = open(getenv("MOCK_STREAM"), O_RDONLY);
  return stream = ends[0];
}

static uint64_t nanos(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

// At 19.2 MHz, from the first call.
static uint64_t ticks(void) {
  static uint64_t start;
  if (!start) start = nanos(CLOCK_MONOTONIC);
  return (nanos(CLOCK_MONOTONIC) - start) * 12 / 625;
}

static int i915_ioctl(unsigned long request, void* argument) {
  if (request == DRM_IOCTL_I915_GETPARAM) {
    struct drm_i915_getparam* get = argument;
    if (get->param == I915_PARAM_CHIPSET_ID) return *get->value = 0x9a49, 0;
    if (get->param == I915_PARAM_CS_TIMESTAMP_FREQUENCY) return *get->value = 19200000, 0;
    return failure(EINVAL);
  }
  if (request == DRM_IOCTL_I915_QUERY) {
    struct drm_i915_query_item* item = (void*)((struct drm_i915_query*)argument)->items_ptr;
    struct drm_i915_query_topology_info* info = (void*)item->data_ptr;
    if (item->length) {
      *info = (struct drm_i915_query_topology_info){0, 1, 6, 16, 1, 1, 2, 2};
      memset(info->data, 0xff, 14);
      info->data[0] = 1;
      info->data[1] = 0x3f;
    }
    return item->length = sizeof *info + 14, 0;
  }
  if (request == DRM_IOCTL_I915_REG_READ) {
    struct drm_i915_reg_read* timestamp = argument;
    return timestamp->val = ticks(), timestamp->offset == 0x2359 ? 0 : failure(EINVAL);
  }
  if (request == DRM_IOCTL_I915_PERF_ADD_CONFIG) {
    const struct drm_i915_perf_oa_config* config = argument;
    if (getenv("MOCK_DENIED")) return failure(EACCES);
    note("mux", config->n_mux_regs, ((uint32_t*)config->mux_regs_ptr)[1]);
    note("boolean", config->n_boolean_regs, ((uint32_t*)config->boolean_regs_ptr)[1]);
    note("flex", config->n_flex_regs, ((uint32_t*)config->flex_regs_ptr)[1]);
    return 77;
  }
  if (request != DRM_IOCTL_I915_PERF_OPEN) return failure(ENOTTY);
  const struct drm_i915_perf_open_param* open = argument;
  const uint64_t* properties = (void*)open->properties_ptr;
  for (size_t i = 0; i < open->num_properties; ++i)
    note("property", properties[2 * i], properties[2 * i + 1]);
  return open_stream();
}

static int xe_query(uint32_t* query) {
  static const uint64_t config[] = {1, 0x0464a0};
  static const uint32_t topology[] = {1 << 16, 4, 0x0f, 2 << 16,     4, 0xf0,  3 << 16, 4, 1,
                                      5 << 16, 4, 0xff, 1 | 1 << 16, 4, 0xffff};
  // As on Lunar Lake: the render unit, then the media GT's unit without engines, then its other.
  // clang-format off
  static const uint64_t units[] = {0, 3,
      0, 0,              0x21, 19200000, 0, 0, 0, 0, 1, 0,
      0, 1 | 2ULL << 32, 0x21, 19200000, 1, 0, 0, 0, 0,
      0, 2 | 1ULL << 32, 0x21, 19200000, 1, 0, 0, 0, 1, 2 | 1ULL << 32};
  // clang-format on
  uint64_t* data = *(void**)&query[4];
  if (query[2] == 6) {
    if (query[3] != 40) return failure(EINVAL);
    data[2] = ticks();
    data[3] = nanos((int32_t)data[1]);
    return data[4] = 0, 0;
  }
  const size_t size = query[2] == 2   ? sizeof config
                      : query[2] == 5 ? sizeof topology
                                      : sizeof units;
  if (query[3])
    memcpy(data,
           query[2] == 2   ? (void*)config
           : query[2] == 5 ? (void*)topology
                           : (void*)units,
           size);
  return query[3] = size, 0;
}

static int xe_observe(const uint64_t* request) {
  const uint64_t* argument = (void*)request[3];
  if (request[2] == 1) return note("registers", argument[5] >> 32, ((uint32_t*)argument[6])[1]), 77;
  for (; argument; argument = (void*)argument[0])
    note("property", (uint32_t)argument[2], argument[3]);
  loss_is_due = 1;
  return open_stream();
}

int ioctl(int fd, unsigned long request, ...) {
  va_list list;
  va_start(list, request);
  void* argument = va_arg(list, void*);
  if (request == 0xc0286440) return xe_query(argument);
  if (request == 0x4020644b) return xe_observe(argument);
  if (fd == stream && request == 0x6903) return ((uint64_t*)argument)[1] = 2, loss_is_due = 0;
  if (_IOC_TYPE(request) == 'd') return i915_ioctl(request, argument);
  int (*real)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
  return real(fd, request, argument);
}
