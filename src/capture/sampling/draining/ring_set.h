// The rings of all CPUs and channels. The events of one CPU and channel share a ring.
//
// The rings of waiting stacks are also their budget. They get their room back only so often, and
// the kernel copies no stack for a full ring, which bounds the cost of frequent switches.
#pragma once

#include <poll.h>

#include <memory>
#include <span>
#include <vector>

#include "capture/sampling/draining/ring.h"
#include "capture/sampling/setup/open_events.h"
#include "profile/ids.h"

namespace hotline::capture {

class RingSet {
 public:
  // Makes do with smaller rings if the kernel refuses these, unless the user chose their size.
  RingSet(std::span<const OpenEvent> events, RingSizes sizes, bool is_size_chosen);

  // Returns when a ring is filling up, one of `others` is ready, or the time has passed.
  void wait(std::span<pollfd> others, int milliseconds);
  void drain(FunctionRef<void(Channel, perfdata::Record)> visit);

 private:
  struct Shared {
    Channel channel = Channel::Samples;
    std::vector<int> writers;  // Those whose thread has not been seen to end.
    std::unique_ptr<Ring> ring;
  };

  bool map_all(const RingSizes& sizes);

  std::vector<Shared> rings_;
  std::vector<pollfd> polled_;
  Time next_wait_budget_ = 0;
};

}  // namespace hotline::capture
