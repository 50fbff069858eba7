#include "text/script/branch_text.h"

#include <array>

namespace hotline::text {
namespace {

// PERF_BR_*, then PERF_BR_NEW_*.
constexpr std::array<std::string_view, 24> kTypes = {
    "",           "COND",       "UNCOND",     "IND",    "CALL",   "IND_CALL", "RET",    "SYSCALL",
    "SYSRET",     "COND_CALL",  "COND_RET",   "ERET",   "IRQ",    "SERROR",   "NO_TX",  "",
    "FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1", "ARCH_2", "ARCH_3",   "ARCH_4", "ARCH_5"};
constexpr std::array<std::string_view, 4> kSpeculation = {
    "-", "SPEC_WRONG_PATH", "NON_SPEC_CORRECT_PATH", "SPEC_CORRECT_PATH"};

}  // namespace

void put_branch_flags(const Branch& branch, TextBuffer& out) {
  const std::string_view foreseen = branch.predicted ? "/P/" : "/-/";
  out.put(branch.mispredicted ? "/M/" : foreseen);
  out.put(branch.in_transaction ? "X/" : "-/");
  out.put(branch.aborted ? "A/" : "-/");
  out.decimal(branch.cycles);
  out.put('/');
  if (branch.type < kTypes.size()) out.put(kTypes[branch.type]);
  out.put('/');
  out.put(kSpeculation[branch.speculation]);
  out.put(' ');
}

}  // namespace hotline::text
