// Keeps engines that a process never uses out of its figures. Once it uses one, the idle time since
// it was first seen is filled in, so that a mean covers the process's whole life.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "gpu/tracks.h"

namespace hotline::gpu::live {

class ProcessLoads {
 public:
  // `is_used` says that the engine counts even if this reading is zero.
  void add(const Quantity& quantity, Reading reading, bool is_used, Tracks& tracks);
  // Forgets the processes that have had no reading for a while.
  void forget_old(Time now);

 private:
  struct History {
    Time first = 0;
    Time last = 0;
    std::set<std::string> used;
  };

  std::map<std::pair<std::string, Process>, History> processes_;
};

}  // namespace hotline::gpu::live
