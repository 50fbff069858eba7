#include "tui/shell/jobs.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "base/error.h"

namespace hotline::tui {

Jobs::Jobs() : ended_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!ended_) fail_errno("cannot create", "an event descriptor");
}

void Jobs::run(std::function<void()> job) {
  ++running_;
  threads_.push_back(std::async(std::launch::async, [this, job = std::move(job)]() mutable {
    std::exchange(job, nullptr)();
    ::eventfd_write(ended_.get(), 1);
  }));
}

bool Jobs::await_any(std::chrono::milliseconds limit) const {
  pollfd ready{ended_.get(), POLLIN, 0};
  return limit.count() > 0 && ::poll(&ready, 1, static_cast<int>(limit.count())) > 0;
}

void Jobs::begin_frame() {
  eventfd_t count = 0;
  ::eventfd_read(ended_.get(), &count);
  running_ -= count;
  threads_.remove_if(is_ready<void>);
  is_missing_ = false;
}

}  // namespace hotline::tui
