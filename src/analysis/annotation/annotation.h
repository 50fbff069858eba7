// One function, instruction by instruction, with all that the recording says about it. Text, JSON,
// the browser and the page all show this. Its views live as long as the Annotator that made it and
// that one's Binaries, and may hold any bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/annotation/source_doubt.h"
#include "analysis/branches/figures.h"
#include "analysis/weight.h"
#include "disasm/instruction.h"
#include "disasm/loops.h"

namespace hotline::analysis {

class SourceFile;

struct SourceLevel {
  std::string_view function;          // Demangled. On the last level, the annotated function.
  std::string_view file;              // Empty if unknown.
  uint32_t line = 0;                  // 0 if unknown.
  std::string_view text;              // Empty if the file is unreadable, withheld or not asked for.
  const SourceFile* whole = nullptr;  // For the lines around it. Null if no text was asked for.
};

// From the innermost inlined function to the real one; each outer level has the line of the call.
using SourceChain = std::vector<SourceLevel>;

struct AnnotatedInstruction : disasm::Instruction {
  std::string text;                  // "call   1030 <strlen@plt>"
  std::optional<uint32_t> source;    // In Annotation::sources; neighbours from one line share it.
  std::optional<uint32_t> jumps_to;  // The instruction, if a direct jump stays in the function.
  bool is_jump_target = false;
  // For a call or jump out of the function: where it leads, if that is fixed and has a name.
  std::string_view callee_name;
  FunctionId callee = FunctionId::none();  // Valid if the profile knows that function.
};

// What branch records say about one instruction.
struct InstructionFlow {
  Pace pace;                         // Of the paths that cover it.
  uint64_t executions = 0;           // How often they ran it.
  BranchSite site;                   // Without entries, unless a branch was taken from it.
  std::optional<double> taken_rate;  // From 0 to 1, for a conditional jump that paths cover.
};

// How a share is worked out: of the function or of the whole profile, by period or by samples.
struct ShareKind {
  bool is_global = false;
  bool counts_samples = false;
};

// The samples of one event.
struct AnnotatedEvent {
  std::string_view name;
  Weight in_profile;
  Weight in_function;
  std::vector<Weight> instructions;

  // From 0 to 100.
  double share(const Weight& part, ShareKind kind = {}) const {
    const Weight& whole = kind.is_global ? in_profile : in_function;
    return kind.counts_samples ? percent(part.samples, whole.samples)
                               : percent(part.period, whole.period);
  }
};

struct AnnotatedLoop : disasm::Loop {
  std::optional<uint32_t> source;  // Of the jump that closes it, which has the loop's own line.
  std::vector<Weight> weights;     // For each event: of its body, without callees.
  LoopCounts counts;
};

// All that was sampled on one source line, inlined copies included.
struct HotLine {
  SourceLevel level;
  std::vector<Weight> weights;  // For each event.
};

struct Annotation {
  FunctionId function{};
  std::string problem;  // Why there are no instructions; else empty.

  std::vector<AnnotatedInstruction> instructions;
  std::vector<AnnotatedEvent> events;
  std::vector<SourceChain> sources;
  std::vector<DoubtedSource> doubted_sources;
  std::string_view missing_source;   // The function's own file, if it cannot be read.
  std::vector<HotLine> hot_lines;    // The hottest first.
  std::vector<AnnotatedLoop> loops;  // Those that were sampled or seen to run, the hottest first.

  BranchDetail branches = BranchDetail::None;
  std::vector<InstructionFlow> flow;  // For each instruction; empty under BranchDetail::None.
  std::vector<CodePath> paths;        // Those with known cycles, in order of start, then end.
  Pace pace;
  std::optional<double> coverage;  // From 0 to 1.
  uint64_t dropped_paths = 0;

  // For each instruction, whether it comes from a function of this name that was inlined here.
  std::vector<bool> inlined_from(std::string_view name) const;
};

}  // namespace hotline::analysis
