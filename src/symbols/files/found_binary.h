// A verified binary, with its debug files and the tables that are read from them. Each is loaded
// when it is first needed, and any thread may ask.
#pragma once

#include <memory>
#include <string>

#include "base/lazy.h"
#include "binary/debug_info.h"
#include "binary/function_index.h"
#include "symbols/files/file_finder.h"

namespace hotline::symbols {

class FoundBinary {
 public:
  FoundBinary(const FileFinder& finder, OwnedElf file, std::string recorded_path,
              Downloads downloads)
      : finder_(finder),
        file_(std::move(file)),
        recorded_path_(std::move(recorded_path)),
        downloads_(downloads) {}

  // It may be a debug file that stands in for the binary.
  const binary::ElfFile& file() const { return *file_; }
  // Null if there is none, or if the binary lacks nothing.
  const binary::ElfFile* debug_file() const;
  const binary::FunctionIndex& functions() const;
  std::vector<binary::InlineChain> chains_at(std::span<const ElfAddress> addresses) const;
  // See ModuleCode::source_stamp().
  std::optional<FileStamp> source_stamp() const;

 private:
  const binary::ElfFile* dwarf_holder() const;

  const FileFinder& finder_;
  OwnedElf file_;
  std::string recorded_path_;
  Downloads downloads_;
  Lazy<OwnedElf> debug_file_;
  Lazy<OwnedElf> shared_debug_file_;
  Lazy<std::unique_ptr<binary::FunctionIndex>> functions_;
  Lazy<std::unique_ptr<binary::DebugInfo>> debug_info_;
};

}  // namespace hotline::symbols
