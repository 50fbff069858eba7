// The lists of symbols that belong to the recorded kernel, which it shares with its modules. Any
// thread may ask.
#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "base/lazy.h"
#include "profile/profile.h"
#include "symbols/files/file_finder.h"
#include "symbols/kernel/kallsyms.h"

namespace hotline::symbols {

// Reading a list is slow, so all the recordings of a command share these.
class SharedLists {
 public:
  // Reads the list that the user named, if any, or throws an Error.
  explicit SharedLists(const std::string& given_path);

  // Each can be null.
  Kallsyms* given() const { return given_.get(); }
  Kallsyms* live() const;

 private:
  std::unique_ptr<Kallsyms> given_;
  Lazy<std::unique_ptr<Kallsyms>> live_;
};

class Kernel {
 public:
  // Starts reading in the background, unless the recording has the names.
  Kernel(const FileFinder& finder, const SharedLists& lists, const Module& image, Origin origin);

  const FileFinder& finder() const { return finder_; }
  const Origin& origin() const { return origin_; }
  bool is_running() const { return is_running_; }

  // Each is null if it is absent, or shows no addresses.
  Kallsyms* given() const { return usable(given_); }
  Kallsyms* cached() const { return usable(cached_.get()); }  // By perf, perhaps in another boot.
  Kallsyms* live() const { return usable(live_); }

 private:
  Kallsyms* usable(Kallsyms* list) const;

  const FileFinder& finder_;
  Origin origin_;
  bool is_running_;
  Kallsyms* given_;
  std::unique_ptr<Kallsyms> cached_;
  Kallsyms* live_ = nullptr;
  mutable std::jthread reader_;
};

// Empty if we may not read it.
Descriptor open_kernel_memory();
// Code from the memory of the running kernel; empty if we may not read it.
std::vector<std::byte> read_kernel_memory(RuntimeAddress start, uint64_t size);

}  // namespace hotline::symbols
