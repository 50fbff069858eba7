// Tells the user what long work is doing. On a terminal, a status line appears on standard error
// after one second. With HOTLINE_TIMINGS set, each stage's time is printed there instead.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace hotline {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Ends the last stage and begins one of `total` steps; 0 if their number is unknown.
  void stage(const char* name, uint64_t total = 0);
  // Any thread may call this.
  void advance(uint64_t steps = 1) { done_.fetch_add(steps, std::memory_order_relaxed); }
  // Ends the last stage and erases the line. Call it before writing to the terminal.
  void finish() { stage(nullptr); }

 private:
  class Display;

  std::atomic<uint64_t> done_ = 0;
  std::unique_ptr<Display> display_;
};

}  // namespace hotline
