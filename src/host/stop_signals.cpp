#include "host/stop_signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include "base/error.h"

namespace hotline::host {

StopSignals::StopSignals() {
  sigset_t wanted;
  ::sigemptyset(&wanted);
  ::sigaddset(&wanted, SIGINT);
  ::sigaddset(&wanted, SIGTERM);
  // A blocked signal arrives even if it is ignored, which would defeat nohup.
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) ::sigaddset(&wanted, SIGHUP);
  signals_ = Descriptor(::signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) fail_errno("cannot catch", "signals");
  ::pthread_sigmask(SIG_BLOCK, &wanted, &mask_before_);
}

StopSignals::~StopSignals() {
  while (take()) continue;  // One that came while we were finishing has had its effect.
  ::pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

std::optional<StopSignal> StopSignals::take() const {
  signalfd_siginfo info{};
  if (::read(signals_.get(), &info, sizeof info) <= 0) return std::nullopt;
  return StopSignal{static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
}

}  // namespace hotline::host
