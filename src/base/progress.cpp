#include "base/progress.h"

#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace hotline {

using namespace std::chrono_literals;

class Progress::Display {
 public:
  Display(const std::atomic<uint64_t>& done, bool timings) : done_(done), timings_(timings) {
    if (!timings) painter_ = std::jthread([this](const std::stop_token& stop) { paint(stop); });
  }

  void stage(const char* name, uint64_t total) {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (timings_ && name_ != nullptr) {
      const std::chrono::duration<double, std::milli> taken = now - began_;
      show(fmt::format("{:9.1f} ms  {}\n", taken.count(), name_));
    }
    if (painted_ && name == nullptr) {
      show(kEraseLine);
      painted_ = false;
    }
    name_ = name;
    total_ = total;
    began_ = now;
  }

 private:
  static constexpr const char* kEraseLine = "\r\033[K";

  static void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

  // By the browser, or by a pager.
  static bool is_screen_taken() {
    termios modes{};
    return ::tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) == 0;
  }

  void paint(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any never;
    for (auto pause = 1000ms;; pause = 100ms) {
      if (never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) return;
      if (name_ == nullptr || is_screen_taken()) continue;
      const std::string share =
          total_ == 0 ? "" : fmt::format(" {}%", std::min(done_.load(), total_) * 100 / total_);
      show(fmt::format("{}hotline: {}...{}", kEraseLine, name_, share));
      painted_ = true;
    }
  }

  const std::atomic<uint64_t>& done_;
  bool timings_;
  std::mutex mutex_;
  const char* name_ = nullptr;
  uint64_t total_ = 0;
  std::chrono::steady_clock::time_point began_;
  bool painted_ = false;
  std::jthread painter_;
};

Progress::Progress() {
  const bool timings = std::getenv("HOTLINE_TIMINGS") != nullptr;
  if (timings || ::isatty(STDERR_FILENO) != 0) display_ = std::make_unique<Display>(done_, timings);
}

Progress::~Progress() { finish(); }

void Progress::stage(const char* name, uint64_t total) {
  done_ = 0;
  if (display_) display_->stage(name, total);
}

}  // namespace hotline
