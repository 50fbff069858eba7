#include "analysis/annotation/summaries.h"

#include <map>

namespace hotline::analysis {
namespace {

// By the first event, then by the next.
bool is_heavier(std::span<const Weight> a, std::span<const Weight> b) {
  return std::ranges::lexicographical_compare(b, a, {}, &Weight::period, &Weight::period);
}

bool has_samples(std::span<const Weight> weights) {
  return std::ranges::any_of(weights, [](const Weight& weight) { return weight.samples != 0; });
}

void add_weights(const Annotation& annotation, size_t instruction, std::vector<Weight>& sums) {
  sums.resize(annotation.events.size());
  for (size_t event = 0; event < sums.size(); ++event) {
    sums[event] += annotation.events[event].instructions[instruction];
  }
}

// The branch that decides whether to go round again has the line of `for` or `while`; the head
// rarely does. Best is one that either returns to the head or leaves; next, the first way out.
std::optional<uint32_t> source_of(const disasm::Loop& loop, const Annotation& annotation) {
  std::optional<uint32_t> source = annotation.instructions[loop.head].source;
  bool has_branch = false;
  for (const disasm::Stretch& stretch : loop.body) {
    for (uint32_t at = stretch.first; at <= stretch.last; ++at) {
      const AnnotatedInstruction& jump = annotation.instructions[at];
      const bool closes = jump.jumps_to == loop.head;
      const bool may_leave =
          jump.flow == disasm::Flow::Branch && jump.jumps_to &&
          (loop.stretch_at(*jump.jumps_to) == nullptr || loop.stretch_at(at + 1) == nullptr);
      if (closes && may_leave) return jump.source;
      if (may_leave && !has_branch) source = jump.source;
      has_branch |= may_leave;
    }
  }
  return source;
}

}  // namespace

void add_flow(const FunctionFlow& flow, Annotation& annotation) {
  annotation.flow.resize(annotation.instructions.size());
  annotation.pace = flow.pace;
  annotation.dropped_paths = flow.dropped_paths;
  if (annotation.branches == BranchDetail::Paths) {
    annotation.coverage = ratio(flow.covered, annotation.instructions.size());
  }
  for (const CodePath& path : flow.paths) {
    if (path.cycles.runs != 0) annotation.paths.push_back(path);
    for (uint32_t at = path.covers.first; at <= path.covers.last; ++at) {
      annotation.flow[at].pace += path.pace();
      annotation.flow[at].executions += path.executions;
    }
  }
  for (const BranchSite& site : flow.sites) annotation.flow[site.instruction].site = site;
  for (size_t at = 0; at < annotation.flow.size(); ++at) {
    if (annotation.instructions[at].flow != disasm::Flow::Branch) continue;
    InstructionFlow& branch = annotation.flow[at];
    branch.taken_rate = ratio(branch.site.taken_in_paths, branch.executions);
  }
}

void add_loops(std::span<const LoopCounts> counts, Annotation& annotation) {
  const std::vector<disasm::Instruction> code(annotation.instructions.begin(),
                                              annotation.instructions.end());
  std::vector<disasm::Loop> loops = disasm::find_loops(code);
  for (size_t index = 0; index < loops.size(); ++index) {
    AnnotatedLoop loop{std::move(loops[index])};
    if (!counts.empty()) loop.counts = counts[index];
    for (const disasm::Stretch& stretch : loop.body) {
      for (uint32_t at = stretch.first; at <= stretch.last; ++at) {
        add_weights(annotation, at, loop.weights);
      }
    }
    if (!has_samples(loop.weights) && loop.counts.iterations == 0) continue;
    loop.source = source_of(loop, annotation);
    annotation.loops.push_back(std::move(loop));
  }
  std::ranges::stable_sort(annotation.loops, is_heavier, &AnnotatedLoop::weights);
}

void add_hot_lines(Annotation& annotation) {
  std::map<std::pair<std::string_view, uint32_t>, HotLine> lines;
  for (size_t at = 0; at < annotation.instructions.size(); ++at) {
    const std::optional<uint32_t> source = annotation.instructions[at].source;
    const auto is_sampled = [&](const auto& event) { return event.instructions[at].samples != 0; };
    if (!source || std::ranges::none_of(annotation.events, is_sampled)) continue;
    const SourceLevel& level = annotation.sources[*source].front();
    HotLine& line = lines.try_emplace({level.file, level.line}, HotLine{level}).first->second;
    add_weights(annotation, at, line.weights);
  }
  for (auto& [place, line] : lines) annotation.hot_lines.push_back(std::move(line));
  std::ranges::stable_sort(annotation.hot_lines, is_heavier, &HotLine::weights);
}

}  // namespace hotline::analysis
