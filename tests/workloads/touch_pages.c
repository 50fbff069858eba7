// touch_pages N takes N page faults. With a second word, a thread named "worker" prints its id,
// takes them after the next line of input, prints a line, and waits for the input to end.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void touch(size_t pages) {
  const size_t page = getpagesize();
  char* memory =
      mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, pages * page, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < pages; ++i) memory[i * page] = 1;
}

static void* work(void* pages) {
  pthread_setname_np(pthread_self(), "worker");
  dprintf(STDOUT_FILENO, "%d\n", gettid());
  getchar();
  touch((size_t)pages);
  dprintf(STDOUT_FILENO, "done\n");
  getchar();
  return NULL;
}

int main(int argc, char** argv) {
  const size_t pages = strtoul(argv[1], NULL, 10);
  if (argc == 2) {
    touch(pages);
    return 0;
  }
  pthread_t thread;
  pthread_create(&thread, NULL, work, (void*)pages);
  return pthread_join(thread, NULL);
}
