// The code in a process's anonymous memory, as its jitdump or its /tmp/perf-PID.map names it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/lazy.h"
#include "profile/profile.h"
#include "symbols/files/file_finder.h"
#include "symbols/jit/jit_history.h"
#include "symbols/module_code.h"

namespace hotline::symbols {

class JitCode final : public ModuleCode {
 public:
  JitCode(const FileFinder& finder, const Module& module, const Origin& origin);

  const std::vector<Time>& reuse_times() const { return dump().history.reuse_times(); }

  std::string problem() const override;
  std::vector<std::byte> code_at(FileOffset start, uint64_t size,
                                 uint32_t generation) const override;
  std::vector<binary::InlineChain> source_at(std::span<const FileOffset> offsets,
                                             uint32_t generation) const override;
  std::optional<FileStamp> source_stamp() const override { return dump().stamp; }

 private:
  struct Source {
    FileBytes file;
    JitHistory history;
    std::optional<FileStamp> stamp;
    bool is_foreign = false;  // It was not read, as it is not the process's.
  };

  std::optional<CodeSymbol> find_symbol(FileOffset offset, uint32_t generation) const override;
  const Source& dump() const;
  const Source& map() const;

  std::string dump_path_;
  std::string map_path_;
  bool is_on_monotonic_clock_;
  std::optional<int32_t> local_pid_;  // If the process ran here, since the last boot.
  Lazy<Source> dump_;
  Lazy<Source> map_;
};

}  // namespace hotline::symbols
