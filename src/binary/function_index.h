// The function at any address of a binary: from its symbols, its PLT, or, where it is stripped, the
// bounds that its unwind tables give. Any number of threads may ask.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/lazy.h"
#include "binary/call_frames.h"
#include "binary/elf_file.h"
#include "binary/plt.h"
#include "binary/symbol_table.h"

namespace hotline::binary {

struct FoundFunction {
  std::string_view symbol;  // Empty if stripped.
  bool is_plt_stub = false;
  ElfAddress start{};
  uint64_t size = 0;
  // Addresses from the one asked for up to this one have the same answer.
  ElfAddress same_until{};
};

class FunctionIndex {
 public:
  // Both files must outlive the index; `debug_file` may be null.
  FunctionIndex(const ElfFile& file, const ElfFile* debug_file);

  std::optional<FoundFunction> find(ElfAddress address) const;
  const SymbolTable& symbols() const { return symbols_; }
  // Whether there are symbols beyond the exported ones.
  bool is_complete() const { return is_complete_; }

 private:
  std::optional<FoundFunction> find_stub(ElfAddress address) const;

  const ElfFile& file_;
  std::unique_ptr<ElfFile> mini_debug_file_;
  bool is_complete_;
  SymbolTable symbols_;
  CallFrames frames_;
  std::vector<Section> plt_sections_;
  Lazy<std::vector<PltStub>> stubs_;
};

}  // namespace hotline::binary
