// The bytes of a profile's functions, and a disassembler for each thread of a parallel loop.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "disasm/disassembler.h"
#include "profile/profile.h"
#include "symbols/binaries.h"

namespace hotline::analysis {

struct FunctionBytes {
  const symbols::ModuleCode* module = nullptr;
  // Turns offsets into addresses. Null for kernel and JIT code, whose offsets are addresses.
  const binary::ElfFile* layout = nullptr;
  Architecture architecture = Architecture::Other;
  uint32_t generation = 0;
  FileOffset start{};
  ElfAddress address{};
  std::vector<std::byte> bytes;
  std::string problem;  // Why there are no bytes.

  // For an offset in or next to the function.
  ElfAddress address_of(FileOffset offset) const { return address + (offset - start); }
  // For any address in its module.
  std::optional<FileOffset> offset_of(ElfAddress at) const {
    return layout != nullptr ? layout->offset_of(at) : FileOffset{at.value};
  }
};

class MachineCode {
 public:
  static constexpr uint64_t kMaxFunctionSize = uint64_t{16} << 20;

  MachineCode(const Profile& profile, symbols::Binaries& binaries,
              disasm::Syntax syntax = disasm::Syntax::Att);

  FunctionBytes read(FunctionId function) const;
  // The calling thread's own.
  disasm::Disassembler& disassembler(const FunctionBytes& function) const;

 private:
  const Profile& profile_;
  symbols::Binaries& binaries_;
  disasm::Syntax syntax_;
  Table<FunctionId, uint32_t> generations_;
  mutable PerWorker<std::map<Architecture, disasm::Disassembler>> disassemblers_;
};

}  // namespace hotline::analysis
