#include "analysis/machine_code.h"

#include <fmt/core.h>

namespace hotline::analysis {
namespace {

std::string why_unreadable(const Module& module, const symbols::ModuleCode& code) {
  if (std::string problem = code.problem(); !problem.empty()) return problem;
  switch (module.kind) {
    case ModuleKind::Kernel:
    case ModuleKind::KernelModule:
      return "the kernel's code cannot be read: that takes /proc/kcore, as root on the recorded "
             "machine, or the file with its build id (-k VMLINUX, --symbol-path DIR)";
    case ModuleKind::Anonymous:
      return "the code of a JIT compiler can be read only from a jitdump file";
    default:
      return fmt::format("the code of {} cannot be read; point --symfs or --symbol-path at it",
                         module.path);
  }
}

}  // namespace

MachineCode::MachineCode(const Profile& profile, symbols::Binaries& binaries, disasm::Syntax syntax)
    : profile_(profile),
      binaries_(binaries),
      syntax_(syntax),
      generations_(profile.functions.size()) {
  for (const Location& location : profile.locations) {
    generations_[location.function] = location.code_generation;
  }
}

FunctionBytes MachineCode::read(FunctionId function) const {
  const Function& bounds = profile_.functions[function];
  const Module& module = profile_.modules[bounds.module];
  const symbols::ModuleCode& code = binaries_.of(module, profile_.origin);
  const binary::ElfFile* const elf = code.elf();
  const bool is_file = module.kind == ModuleKind::File || module.kind == ModuleKind::Vdso;
  FunctionBytes read{
      .module = &code,
      .layout = is_file ? elf : nullptr,
      .architecture = elf != nullptr ? elf->architecture() : profile_.origin.architecture,
      .generation = generations_[function],
      .start = bounds.start,
      .address = {bounds.start.value}};
  if (read.layout != nullptr) read.address = elf->address_of(bounds.start).value_or(read.address);

  if (bounds.size == 0) {
    read.problem = module.problem.empty() ? "no function is known there" : module.problem;
  } else if (bounds.size > kMaxFunctionSize) {
    read.problem = fmt::format("it is larger than the limit of {} MiB", kMaxFunctionSize >> 20);
  } else if (!disasm::can_decode(read.architecture)) {
    read.problem = "only x86 and AArch64 code can be decoded";
  } else {
    read.bytes = code.code_at(bounds.start, bounds.size, read.generation);
    if (read.bytes.empty()) read.problem = why_unreadable(module, code);
  }
  return read;
}

disasm::Disassembler& MachineCode::disassembler(const FunctionBytes& function) const {
  const Architecture architecture = function.architecture;
  return disassemblers_.local().try_emplace(architecture, architecture, syntax_).first->second;
}

}  // namespace hotline::analysis
