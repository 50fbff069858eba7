// Static and exported functions, and calls into the C library of every kind.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline, used))

#ifdef REBUILT
KEPT size_t intruder(const char* text) { return strlen(text) * 7; }
#endif

KEPT static size_t hidden(const char* text) { return strlen(text) + 1; }
KEPT size_t exported(const char* text) { return hidden(text) * 3; }
KEPT static size_t after(const char* text) { return exported(text) * 5; }

// A function whose address is taken is called through .plt.got.
int (*volatile parser)(const char*);

static size_t chosen_version(const char* text) { return (size_t)text[0]; }
KEPT static void* choose(void) { return (void*)chosen_version; }
size_t indirect(const char* text) __attribute__((ifunc("choose")));

int main(int count, char** words) {
  parser = system;
  if (count > 9) return system(words[9]);
  return printf("%zu\n", after(words[0]) + indirect(words[0]));
}
