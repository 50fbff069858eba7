// Lays one function's branch entries over its instructions. A path that cannot have run is dropped
// with its cycles, and counted: one that runs backwards, starts or ends inside an instruction, or
// passes an unconditional jump, a call or a return.
#pragma once

#include <span>
#include <vector>

#include "analysis/branches/figures.h"
#include "analysis/branches/transfers.h"
#include "analysis/machine_code.h"

namespace hotline::analysis {

// A transfer whose path can have run.
struct Passage {
  const Transfer* transfer = nullptr;
  disasm::Stretch covers;
  // False where an interrupt ended it, and not the instruction itself.
  bool ends_taken = false;
  std::optional<uint32_t> lands_on;  // The instruction that it leads to, if in this function.
};

struct TracedFunction {
  FunctionFlow flow;  // Without loops.
  std::vector<disasm::Instruction> code;
  std::vector<Passage> passages;  // They point into the transfers.
};

TracedFunction trace_function(const Profile& profile, const MachineCode& machine_code,
                              FunctionId function, std::span<const Transfer> transfers);

}  // namespace hotline::analysis
