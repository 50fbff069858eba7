// The code behind each module of a recording. Any thread may ask, and each module's files are
// opened once. A binary that differs from the recorded one is never handed out.
#pragma once

#include <memory>
#include <vector>

#include "profile/profile.h"
#include "symbols/module_code.h"
#include "symbols/search_options.h"

namespace hotline::symbols {

class Binaries {
 public:
  // Throws an Error if a path in `options` does not exist.
  explicit Binaries(SearchOptions options = {});
  Binaries(const Binaries&) = delete;
  Binaries& operator=(const Binaries&) = delete;
  ~Binaries();

  // For another recording: it shares only the options and the kernel's lists of symbols.
  std::unique_ptr<Binaries> sibling() const;

  // The answer lives as long as this object, and keeps no reference to the arguments. Finding it
  // takes a lock and a search by path, so keep it rather than ask for each sample.
  const ModuleCode& of(const Module& module, const Origin& origin);

  // For a recorder, which opens a binary while its process lives. Debug files are looked for on
  // this machine alone. The result must not outlive this object.
  std::unique_ptr<ModuleCode> adopt(const Module& module,
                                    std::unique_ptr<binary::ElfFile> file) const;

  // Starts reading the kernel's symbols in the background, since /proc/kallsyms takes some 30 ms.
  // Call it as early as it is known that there are kernel samples. Only the build id of `kernel`
  // is used, so its mapping need not have been read yet.
  void prefetch_kernel(const Module& kernel, const Origin& origin);

  // The sorted times, on the recording's clock, at which a JIT compiler put new code at an address
  // that it had used before. Location::code_generation counts those up to the sample's time.
  std::vector<Time> jit_reuse_times(const Module& module, const Origin& origin);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hotline::symbols
