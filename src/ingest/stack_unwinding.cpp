#include "ingest/stack_unwinding.h"

namespace hotline::ingest {

ModuleRules::ModuleRules(const process::History& history, const Origin& origin,
                         symbols::Binaries& binaries)
    : history_(history),
      origin_(origin),
      binaries_(binaries),
      machine_(unwind::machine_for(origin.architecture)),
      rules_(history.modules().size()) {}

std::unique_ptr<unwind::CodeRules> ModuleRules::open(const Module& module) const {
  const symbols::ModuleCode& code = binaries_.of(module, origin_);
  // Where the binary is gone, its debug file may still have .debug_frame.
  const binary::ElfFile* const file = code.elf() != nullptr ? code.elf() : code.debug_file();
  if (file == nullptr || file->architecture() != origin_.architecture) return nullptr;
  return std::make_unique<unwind::CodeRules>(*machine_, *file,
                                             [&code] { return code.debug_file(); });
}

std::optional<unwind::CodeRange> ModuleRules::code_in(const process::Region& region) const {
  if (!region.image.valid()) return std::nullopt;
  const process::Placement placement = history_.images()[region.image];
  const Module& module = history_.modules()[placement.module];
  if (module.kind == ModuleKind::Unmapped) return std::nullopt;
  return unwind::CodeRange{
      .start = region.first,
      .size = region.last - region.first + 1,
      .offset = {region.first.value - placement.load_bias},
      .rules = rules_[placement.module.value].get([&] { return open(module); }).get(),
      .is_vdso = module.kind == ModuleKind::Vdso};
}

std::optional<StackEnding> StackUnwinding::add_frames(const perf_event_attr& attr,
                                                      const perfdata::SampleTail& sample,
                                                      std::vector<LocationId>& frames) {
  if (sample.user_abi == PERF_SAMPLE_REGS_ABI_NONE) return std::nullopt;
  const unwind::Machine* const machine = rules_.machine();
  if (machine == nullptr) return StackEnding::NoRules;
  if (!unwinder_) unwinder_.emplace(*machine);

  const unwind::Walk walk = unwinder_->walk(
      machine->registers_of_sample(attr.sample_regs_user, sample.user_registers.bytes()),
      sample.user_stack, [&](RuntimeAddress address) {
        return rules_.code_in(locator_.region_of(address, Privilege::User));
      });
  if (walk.frames.empty()) return std::nullopt;
  // perf shows an unwound caller at the last byte of its call.
  for (const unwind::Frame& frame : walk.frames) {
    frames.push_back(
        locator_.locate(frame.address - (frame.is_return_address ? 1 : 0), Privilege::User));
  }
  return walk.ending;
}

}  // namespace hotline::ingest
