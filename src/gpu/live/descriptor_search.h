// Finds the descriptors through which processes hold a GPU open.
//
// Looking at every descriptor of every process costs far more than a poll may, so the search goes
// round at a fixed pace, newest processes first. When inotify says that a device under /dev/dri was
// opened, it starts again from the newest and draws on steps that it has saved for that.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/file.h"
#include "host/system.h"
#include "profile/ids.h"

namespace hotline::gpu::live {

struct OpenDescriptor {
  int32_t pid = 0;
  int32_t fd = 0;

  auto operator<=>(const OpenDescriptor&) const = default;
};

class DescriptorSearch {
 public:
  explicit DescriptorSearch(const host::System& system);

  // Those that it came across, again or for the first time. The first call looks everywhere.
  std::vector<OpenDescriptor> advance(Time elapsed);

 private:
  bool was_device_opened() const;
  // Returns how many are new.
  size_t list_processes();
  void look_at(int32_t pid, std::vector<OpenDescriptor>& found);

  std::string proc_;
  Descriptor opens_;
  std::vector<int32_t> newest_first_;
  std::deque<int32_t> waiting_;
  Time since_listing_ = 0;
  double steps_ = 0;  // System calls that may still be made; a debt if negative.
  double saved_steps_ = 0;
};

}  // namespace hotline::gpu::live
