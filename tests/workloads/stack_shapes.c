// Spends CPU time, or waits, in stacks of a known shape: stack_shapes SHAPE MILLISECONDS.
// Build it with -O2 -pthread. It prints "ready" as it starts.
#define _GNU_SOURCE
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
// After a call, this keeps it from becoming a jump, and the buffer from being optimised away.
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static long milliseconds;

static long cpu_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

FRAME void spin(long microseconds) {
  for (const long end = cpu_microseconds() + microseconds; cpu_microseconds() < end;) {
    for (long i = 0; i < 100000; ++i) KEEP(i);
  }
}

FRAME void nest(int depth, long microseconds) {
  depth > 1 ? nest(depth - 1, microseconds) : spin(microseconds);
  KEEP(0);
}

FRAME void nest_kilobytes(int depth, long microseconds) {
  char buffer[1024];
  memset(buffer, depth, sizeof buffer);
  depth > 1 ? nest_kilobytes(depth - 1, microseconds) : spin(microseconds);
  KEEP(buffer);
}

// With the four frames of a C program's start, and spin, these are 20 frames.
FRAME void plain(void) {
  nest(14, milliseconds * 1000);
  KEEP(0);
}

FRAME void deep(void) {
  nest_kilobytes(200, milliseconds * 1000);
  KEEP(0);
}

// Most of the frame is never touched, and the kernel stops copying at a page that is not there.
FRAME void wide(void) {
  char buffer[42 * 1024];
  spin(milliseconds * 1000);
  KEEP(buffer);
}

FRAME void shallow_turn(void) {
  nest(1, 3000);
  KEEP(0);
}

FRAME void deep_turn(void) {
  nest_kilobytes(200, 3000);
  KEEP(0);
}

// Each turn leaves its frames behind for the other to be mistaken for.
FRAME void alternating(void) {
  for (long spent = 0; spent < milliseconds; spent += 6) {
    deep_turn();
    shallow_turn();
  }
}

FRAME void handler(int number) {
  spin(milliseconds * 1000);
  KEEP(number);
}

FRAME void signalled(void) {
  signal(SIGUSR1, handler);
  raise(SIGUSR1);
  KEEP(0);
}

// gcc describes a frame that is both realigned and of varying size by DWARF expressions.
FRAME void realigned(void) {
  _Alignas(64) char aligned[64];
  char* varying = alloca(milliseconds % 64 + 1);
  spin(milliseconds * 1000);
  KEEP(aligned);
  KEEP(varying);
}

// Through PLT stubs, and into the vdso.
FRAME void library(void) {
  struct timespec now;
  for (const long end = cpu_microseconds() + milliseconds * 1000; cpu_microseconds() < end;) {
    for (int i = 0; i < 1000; ++i) {
      clock_gettime(CLOCK_MONOTONIC, &now);
      for (int j = 0; j < 10; ++j) KEEP(getpagesize());
    }
  }
}

FRAME void* worker(void* microseconds) {
  spin((long)microseconds);
  return NULL;
}

FRAME void* late_worker(void* microseconds) {
  char byte;
  KEEP(read(STDIN_FILENO, &byte, 1));
  return worker(microseconds);
}

static void run_threads(int count, void* (*body)(void*)) {
  pthread_t threads[100];
  for (int i = 0; i < count; ++i) {
    pthread_create(&threads[i], NULL, body, (void*)(milliseconds * 1000 / count));
  }
  puts("started");
  fflush(stdout);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}

FRAME void threaded(void) { run_threads(2, worker); }

// The threads work once standard input has ended.
FRAME void crowd(void) { run_threads(100, late_worker); }

FRAME void sleeping(void) {
  usleep(milliseconds * 1000);
  KEEP(0);
}

FRAME void napping(void) {
  for (long slept = 0; slept < milliseconds * 10; ++slept) usleep(100);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } shapes[] = {{"plain", plain},         {"deep", deep},           {"wide", wide},
                {"signalled", signalled}, {"realigned", realigned}, {"library", library},
                {"threaded", threaded},   {"crowd", crowd},         {"alternating", alternating},
                {"sleeping", sleeping},   {"napping", napping}};
  for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; ++i) {
    if (strcmp(argv[1], shapes[i].name) != 0) continue;
    milliseconds = atol(argv[2]);
    puts("ready");
    fflush(stdout);
    shapes[i].run();
    return 0;
  }
  return 2;
}
