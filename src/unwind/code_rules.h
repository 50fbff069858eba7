// The unwind rules of one binary, by file offset. Any number of threads may ask at once.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/address.h"
#include "base/lazy.h"
#include "binary/call_frames.h"
#include "binary/elf_file.h"
#include "unwind/machine.h"
#include "unwind/rule.h"

namespace hotline::unwind {

class CodeRules {
 public:
  // Returns the binary's separate debug file, or null. Called once, when a rule is first missed.
  using FindDebugFile = std::function<const binary::ElfFile*()>;

  // The files must outlive this object.
  CodeRules(const Machine& machine, const binary::ElfFile& file, FindDebugFile debug_file = {});

  // A return address goes by the rule of the byte before it, which is part of the call.
  Rule rule_at(FileOffset offset, bool is_return_address) const;
  std::optional<binary::FrameRow> row_at(FileOffset offset, bool is_return_address) const;
  // Whether the instruction before `offset` is a call in code that has rules.
  bool follows_call(FileOffset offset) const;
  // False if the call before `offset` is a direct one that cannot have led to the callee's place.
  bool may_call(FileOffset offset, const CodeRules& callee, FileOffset place) const;

 private:
  const binary::Section* stub_section_at(ElfAddress address) const;
  Bytes code_before(ElfAddress address) const;
  std::optional<binary::FrameRow> find_row(ElfAddress address) const;
  bool is_signal_return(ElfAddress address) const;
  Rule rule_without_row(ElfAddress address) const;

  const Machine& machine_;
  const binary::ElfFile& file_;
  binary::CallFrames frames_;
  FindDebugFile find_debug_file_;
  Lazy<std::unique_ptr<binary::CallFrames>> debug_frames_;
};

}  // namespace hotline::unwind
