#include "unwind/machine.h"

#include <bit>

namespace hotline::unwind {

uint64_t Machine::register_mask() const {
  uint64_t mask = 0;
  for (size_t bit = 0; bit < sampled_registers.size(); ++bit) {
    if (sampled_registers[bit] != kOtherRegister) mask |= uint64_t{1} << bit;
  }
  return mask;
}

Registers Machine::registers_of_sample(uint64_t mask, Bytes values) const {
  Registers registers;
  for (; mask != 0 && values.size() >= sizeof(uint64_t); mask &= mask - 1) {
    const auto bit = static_cast<size_t>(std::countr_zero(mask));
    if (bit < sampled_registers.size() && sampled_registers[bit] != kOtherRegister) {
      registers.set(sampled_registers[bit], load<uint64_t>(values.data()));
    }
    values = values.subspan(sizeof(uint64_t));
  }
  return registers;
}

const Machine* machine_for(Architecture architecture) {
  if (architecture == Architecture::Amd64) return &x86_64_machine();
  if (architecture == Architecture::Aarch64) return &aarch64_machine();
  return nullptr;
}

}  // namespace hotline::unwind
