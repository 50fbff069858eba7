#include "cli/process_setup.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace hotline::cli {

void set_up_process() {
  // Unlike an ignored signal, a handled one is back at its default after exec.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
  // Each stands in the wrong direction, so that using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
}

void end_by_closed_pipe() {
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
  std::_Exit(128 + SIGPIPE);  // It was blocked.
}

}  // namespace hotline::cli
