// The lists of symbols that belong to the recorded kernel, which it shares with its modules. Any
// thread may ask.
#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "profile/profile.h"
#include "symbols/files/file_finder.h"
#include "symbols/kernel/kallsyms.h"

namespace hotline::symbols {

class Kernel {
 public:
  // `given` is the list from --kallsyms, or null. The constructor starts reading in the background.
  Kernel(const FileFinder& finder, Kallsyms* given, const Module& image, Origin origin);

  const FileFinder& finder() const { return finder_; }
  const Origin& origin() const { return origin_; }
  bool is_running() const { return is_running_; }

  // Each is null if it is absent, or shows no addresses.
  Kallsyms* given() const { return usable(given_); }
  Kallsyms* cached() const { return usable(cached_.get()); }  // By perf, perhaps in another boot.
  Kallsyms* live() const { return usable(live_.get()); }

 private:
  Kallsyms* usable(Kallsyms* list) const;

  const FileFinder& finder_;
  Origin origin_;
  bool is_running_;
  Kallsyms* given_;
  std::unique_ptr<Kallsyms> cached_;
  std::unique_ptr<Kallsyms> live_;
  mutable std::jthread reader_;
};

// Reads the list that the user named, or throws an Error.
std::unique_ptr<Kallsyms> read_given_kallsyms(const std::string& path);

// Empty if we may not read it.
Descriptor open_kernel_memory();
// Code from the memory of the running kernel; empty if we may not read it.
std::vector<std::byte> read_kernel_memory(RuntimeAddress start, uint64_t size);

}  // namespace hotline::symbols
