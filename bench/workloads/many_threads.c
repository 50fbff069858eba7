// Starts short threads, each with its own name, 100 at a time.
// usage: many_threads THREADS

#define _GNU_SOURCE
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AT_ONCE = 100, WORDS = 1000, LETTERS = 16 };

static int compare(const void* left, const void* right) { return strcmp(left, right); }

static void* serve(void* number) {
  char words[WORDS][LETTERS];
  snprintf(words[0], LETTERS, "request-%d", (int)(intptr_t)number);
  pthread_setname_np(pthread_self(), words[0]);
  for (unsigned i = 0; i < WORDS; ++i) snprintf(words[i], LETTERS, "%x", i * 2654435761U);
  qsort(words, WORDS, LETTERS, compare);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (intptr_t first = 0; first < atol(argv[1]); first += AT_ONCE) {
    pthread_t threads[AT_ONCE];
    for (int i = 0; i < AT_ONCE; ++i) {
      if (pthread_create(&threads[i], NULL, serve, (void*)(first + i))) return 1;
    }
    for (int i = 0; i < AT_ONCE; ++i) pthread_join(threads[i], NULL);
  }
  return 0;
}
