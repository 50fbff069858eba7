// Stands in for libnvidia-ml.so.1: one GPU, whose buffer has a sample every 20 ms. It is 80% busy
// for 200 ms and idle for the next 200, by the time of day. Built with OLD_DRIVER it
// lacks some functions, with FAILS it does not start, and with MIG it has that on and a second GPU
// that may not be used.
#include <string.h>
#include <time.h>

#ifdef MIG
#define GPUS 2
#else
#define GPUS 1
#endif

#ifndef PHASE_MICROS
#define PHASE_MICROS 200000
#endif

enum {
  kNotSupported = 3,
  kNoPermission = 4,
  kNotFound = 6,
  kInsufficientSize = 7,
  kVersionMismatch = 25
};
typedef unsigned long long u64;

static u64 micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

static int give(unsigned* target, unsigned value) {
  *target = value;
  return 0;
}

#ifdef FAILS
int nvmlInit_v2(void) { return 18; }
#else
int nvmlInit_v2(void) { return 0; }
#endif
const char* nvmlErrorString(int status) { return status == 18 ? "version mismatch" : "no access"; }
int nvmlShutdown(void) { return 0; }
int nvmlDeviceGetCount_v2(unsigned* count) { return give(count, GPUS); }
int nvmlDeviceGetPowerUsage(void* device, unsigned* milliwatts) { return give(milliwatts, 123500); }
int nvmlDeviceGetTemperature(void* device, int sensor, unsigned* value) { return give(value, 41); }

int nvmlDeviceGetClockInfo(void* device, int clock, unsigned* megahertz) {
  return give(megahertz, clock == 0 ? 1980 : clock == 2 ? 2619 : 1);
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** device) {
  *device = "device";
  return index == 0 ? 0 : kNoPermission;
}

int nvmlDeviceGetMigMode(void* device, unsigned* current, unsigned* pending) {
  return give(current, GPUS - 1);
}

int nvmlDeviceGetName(void* device, char* name, unsigned size) {
  strncpy(name, "Mock H1", size);
  return 0;
}

int nvmlDeviceGetUtilizationRates(void* device, unsigned* gpu_and_memory) {
  gpu_and_memory[1] = 11;
  return give(gpu_and_memory, 55);
}

int nvmlDeviceGetMemoryInfo(void* device, u64* total_free_used) {
  total_free_used[2] = 1536ULL << 20;
  return 0;
}

#ifndef OLD_DRIVER
struct Memory {
  unsigned version;
  u64 total, reserved, free, used;
};

int nvmlDeviceGetMemoryInfo_v2(void* device, struct Memory* memory) {
  memory->used = 1024ULL << 20;
  return memory->version == (sizeof *memory | 2 << 24) ? 0 : kVersionMismatch;
}

int nvmlDeviceGetTemperatureV(void* device, unsigned* version_sensor_degrees) {
  version_sensor_degrees[2] = 64;
  return version_sensor_degrees[0] == (12 | 1 << 24) ? 0 : kVersionMismatch;
}

struct Sample {
  u64 time;
  union {
    double real;
    unsigned whole;
  } value;
};

int nvmlDeviceGetSamples(void* device, int type, u64 after, int* value_type, unsigned* count,
                         struct Sample* samples) {
  if (type != 1) return kNotSupported;
  const u64 newest = micros() / 20000 * 20000;
  unsigned used = 0;
  for (u64 time = newest - 300 * 20000; time <= newest && used < *count; time += 20000) {
    if (time <= after) continue;
    samples[used].time = time;
    samples[used++].value.whole = (time - 1) % (2 * PHASE_MICROS) < PHASE_MICROS ? 0 : 80;
  }
  *value_type = 1;
  *count = used;
  return used ? 0 : kNotFound;
}

struct Process {
  unsigned pid;
  u64 bytes;
  unsigned gpu_instance, compute_instance;
};

// Only the first has a figure.
int nvmlDeviceGetComputeRunningProcesses_v3(void* device, unsigned* count, struct Process* list) {
  const unsigned room = *count;
  *count = 300;
  if (room < *count) return kInsufficientSize;
  for (unsigned i = 0; i < *count; ++i) list[i] = (struct Process){42 + i, i ? ~0ULL : 512 << 20};
  return 0;
}

struct ProcessSample {
  unsigned pid;
  u64 time;
  unsigned gpu, memory, encoder, decoder;
};

// Process 42 is the only one that works. Like the driver, this gives its mean over the buffer's
// samples since `after`; and, as NVML's manual allows, nothing if it did nothing.
int nvmlDeviceGetProcessUtilization(void* device, struct ProcessSample* samples, unsigned* count,
                                    u64 after) {
  struct Sample buffer[301];
  unsigned used = 301, sum = 0;
  int type;
  nvmlDeviceGetSamples(device, 1, after, &type, &used, buffer);
  for (unsigned i = 0; i < used; ++i) sum += buffer[i].value.whole;
  if (sum == 0) return kNotFound;
  samples[0] = (struct ProcessSample){42, buffer[used - 1].time, (sum + used / 2) / used, 5, 0, 0};
  samples[1] = (struct ProcessSample){0};
  return give(count, 2);
}
#endif
