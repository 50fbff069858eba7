// Feeds an imagined GPU, and logs its load as nvidia-smi would. The GPU is busy in seconds 0 and 2,
// and idle in second 1, during decode_batch, and in second 3, during a wait in fetch_batch.
// usage: gpu_feeder LOG

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static volatile uint64_t result;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

__attribute__((noinline)) void submit_work(double until) {
  while (now() < until) {
    for (int i = 0; i < 100000; ++i) result += i;
  }
}

__attribute__((noinline)) void decode_batch(double until) {
  while (now() < until) {
    uint64_t state = result;
    for (int i = 1; i < 100000; ++i) state = state % i + state * 31;  // </script><b>the hot line
    result = state;
  }
}

__attribute__((noinline)) void fetch_batch(double until) {
  while (now() < until) usleep(20000);
}

static void* watch(void* unused) {
  for (;;) usleep(50000);
  return unused;
}

static void write_log(FILE* log, double start) {
  fputs("timestamp, index, utilization.gpu [%], power.draw [W]\n", log);
  for (int tenth = 0; tenth <= 40; ++tenth) {
    const double time = start + tenth / 10.0;
    const time_t whole = (time_t)time;
    char date[32];
    strftime(date, sizeof date, "%Y/%m/%d %H:%M:%S", localtime(&whole));
    const int is_busy = (tenth - 1) / 10 % 2 == 0;
    fprintf(log, "%s.%03d, 0, %d %%, %d W\n", date, (int)((time - (double)whole) * 1000),
            is_busy ? 96 : 2, is_busy ? 300 : 60);
  }
}

int main(int argc, char** argv) {
  FILE* const log = argc == 2 ? fopen(argv[1], "w") : NULL;
  pthread_t watcher;
  if (!log || pthread_create(&watcher, NULL, watch, NULL)) return 1;
  const double start = now();
  submit_work(start + 1);
  decode_batch(start + 2);
  submit_work(start + 3);
  fetch_batch(start + 4);
  write_log(log, start);
  return fclose(log);
}
