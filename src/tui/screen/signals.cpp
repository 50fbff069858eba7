#include "tui/screen/signals.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <tuple>

#include "base/error.h"
#include "base/lost_pages.h"

namespace hotline::tui {
namespace {

// A handler has no argument through which to reach an object.
struct {
  termios modes{};
  std::array<char, 256> farewell{};
  std::atomic<size_t> farewell_size = 0;
  std::atomic<int> pipe = -1;
} for_handlers;

void restore() {
  if (const size_t size = for_handlers.farewell_size; size != 0) {
    std::ignore = ::write(STDOUT_FILENO, for_handlers.farewell.data(), size);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &for_handlers.modes);
  }
}

void restore_and_die(int number) {
  restore();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void hand_on(int number) {
  const int error = errno;
  const auto byte = static_cast<char>(number);
  std::ignore = ::write(for_handlers.pipe, &byte, 1);
  errno = error;
}

}  // namespace

Signals::Signals() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) fail_errno("cannot catch", "signals");
  reader_ = Descriptor(ends[0]);
  writer_ = Descriptor(ends[1]);
  for_handlers.pipe = ends[1];
  ::tcgetattr(STDIN_FILENO, &for_handlers.modes);
  before_exit_on_lost_pages(restore);
  for (int number = 1; number < NSIG; ++number) {
    if (number == SIGWINCH || number == SIGTSTP || number == SIGCONT) {
      catch_signal(number, hand_on);
    } else if (number != SIGCHLD && number != SIGURG && number != SIGTTIN && number != SIGTTOU) {
      catch_signal(number, restore_and_die);
    }
  }
}

Signals::~Signals() {
  set_farewell({});
  for (const auto& [number, action] : before_) ::sigaction(number, &action, nullptr);
}

// One that is ignored, as under nohup, stays so.
void Signals::catch_signal(int number, void (*handler)(int)) {
  struct sigaction before{};
  if (::sigaction(number, nullptr, &before) != 0 || before.sa_handler != SIG_DFL) return;
  struct sigaction action = before;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  if (::sigaction(number, &action, nullptr) == 0) before_.emplace_back(number, before);
}

void Signals::set_farewell(std::string_view text) {
  for_handlers.farewell_size = 0;
  for_handlers.farewell_size =
      text.copy(for_handlers.farewell.data(), for_handlers.farewell.size());
}

std::optional<int> Signals::take() const {
  char number = 0;
  if (::read(reader_.get(), &number, 1) != 1) return std::nullopt;
  return number;
}

void Signals::suspend() {
  struct sigaction ours{};
  const struct sigaction usual{};
  ::sigaction(SIGTSTP, &usual, &ours);
  std::raise(SIGTSTP);
  ::sigaction(SIGTSTP, &ours, nullptr);
}

}  // namespace hotline::tui
