// Source lines and inline chains from DWARF. Any number of threads may ask.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "binary/elf_file.h"
#include "binary/source_line.h"

namespace hotline::binary {

class DebugInfo {
 public:
  // `file` holds the DWARF of `binary`, and may be the same. `shared_file` is the one that
  // .gnu_debugaltlink names, or null. They must outlive this object.
  DebugInfo(const ElfFile& binary, const ElfFile& file, const ElfFile* shared_file);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  // One chain for each address. Only the units that hold an address are read, in parallel. The
  // addresses of a kernel module count from the start of its .text.
  std::vector<InlineChain> chains_at(std::span<const ElfAddress> addresses) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hotline::binary
