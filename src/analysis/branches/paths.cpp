#include "analysis/branches/paths.h"

#include <map>

namespace hotline::analysis {
namespace {

// How far before a function a path may begin and run on into it, as `__memcpy_chk` does.
constexpr uint64_t kLongestLeadIn = 4096;

struct Placement {
  disasm::Stretch covers;
  uint32_t instructions = 0;
};

class Tracer {
 public:
  Tracer(const Profile& profile, const MachineCode& machine_code, FunctionId function)
      : profile_(profile),
        machine_code_(machine_code),
        function_(function),
        bytes_(machine_code.read(function)) {
    if (bytes_.bytes.empty()) return;
    code_ = machine_code.disassembler(bytes_).decode(bytes_.bytes, bytes_.address);
    stops_before_.reserve(code_.size() + 1);
    stops_before_.push_back(0);
    for (const disasm::Instruction& instruction : code_) {
      stops_before_.push_back(stops_before_.back() + (instruction.runs_on() ? 0 : 1));
      if (instruction.is_jump() && instruction.target) jump_targets_.push_back(*instruction.target);
    }
    std::ranges::sort(jump_targets_);
  }

  TracedFunction trace(std::span<const Transfer> transfers) && {
    for (const Transfer& transfer : transfers) {
      code_.empty() ? add_unchecked(transfer) : add(transfer);
    }
    flow_.instructions = static_cast<uint32_t>(code_.size());
    finish_paths();
    finish_sites();
    return {std::move(flow_), std::move(code_), std::move(passages_)};
  }

 private:
  ElfAddress address_of(LocationId location) const {
    return bytes_.address_of(profile_.locations[location].offset);
  }
  bool is_here(LocationId location) const {
    return profile_.locations[location].function == function_;
  }

  std::optional<uint32_t> instruction_starting_at(ElfAddress address) const {
    const auto index = disasm::index_at(code_, address);
    return index && code_[*index].address == address ? index : std::nullopt;
  }

  // Code can enter an instruction after its first byte: glibc jumps over a needless `lock`.
  std::optional<uint32_t> instruction_entered_at(ElfAddress address) const {
    return std::ranges::binary_search(jump_targets_, address) ? disasm::index_at(code_, address)
                                                              : instruction_starting_at(address);
  }

  // The instructions from an earlier place up to this function, if they run straight on into it.
  std::optional<uint32_t> count_lead_in(const Location& start) const {
    const uint64_t size = bytes_.start - start.offset;
    if (start.module != profile_.functions[function_].module || size > kLongestLeadIn) return {};
    const auto bytes = bytes_.module->code_at(start.offset, size, bytes_.generation);
    const auto code = machine_code_.disassembler(bytes_).decode(bytes, bytes_.address - size);
    if (bytes.size() != size || !std::ranges::all_of(code, &disasm::Instruction::runs_on))
      return {};
    return static_cast<uint32_t>(code.size());
  }

  std::optional<Placement> place(LocationId start, uint32_t last) const {
    const bool starts_here = is_here(start);
    const auto first = starts_here ? instruction_entered_at(address_of(start)) : 0;
    if (!first || *first > last || stops_before_[last] != stops_before_[*first]) return {};
    const auto lead_in = starts_here ? 0 : count_lead_in(profile_.locations[start]);
    if (!lead_in) return {};
    return Placement{{*first, last}, *lead_in + (last - *first + 1)};
  }

  void add(const Transfer& transfer) {
    const auto last = instruction_starting_at(address_of(transfer.from));
    const auto placement =
        last && transfer.start.valid() ? place(transfer.start, *last) : std::nullopt;
    if (transfer.start.valid() && !placement) flow_.dropped_paths += transfer.counts.entries;
    if (!last || (transfer.start.valid() && !placement)) return;

    BranchSite& site = sites_[*last];
    site.taken += transfer.counts;
    destinations_[{*last, transfer.to}] += transfer.counts.entries;
    if (!placement) return;

    Passage passage{&transfer, placement->covers, is_taken_to(code_[*last], transfer.to)};
    if (is_here(transfer.to)) passage.lands_on = disasm::index_at(code_, address_of(transfer.to));
    if (passage.ends_taken) site.taken_in_paths += transfer.counts.entries;
    passages_.push_back(passage);
    add_path(transfer, *placement);
  }

  // Without its code, all that can be asked of a path is that it runs forwards in the function.
  void add_unchecked(const Transfer& transfer) {
    if (!transfer.start.valid() || profile_.functions[function_].size == 0) return;
    if (is_here(transfer.start) && address_of(transfer.start) <= address_of(transfer.from)) {
      add_path(transfer, {});
    } else {
      flow_.dropped_paths += transfer.counts.entries;
    }
  }

  bool is_taken_to(const disasm::Instruction& instruction, LocationId to) const {
    if (!instruction.target) return instruction.flow != disasm::Flow::Next;
    const Location& location = profile_.locations[to];
    return location.module == profile_.functions[function_].module &&
           location.offset == bytes_.offset_of(*instruction.target);
  }

  void add_path(const Transfer& transfer, const Placement& placement) {
    const ElfAddress start = address_of(transfer.start);
    const ElfAddress end = address_of(transfer.from);
    const CodePath fresh{
        start, end, transfer.start, transfer.from, placement.covers, placement.instructions};
    CodePath& path = paths_.try_emplace({start, end}, fresh).first->second;
    path.executions += transfer.counts.entries;
    path.cycles += transfer.counts.cycles;
  }

  void finish_paths() {
    uint32_t counted_until = 0;
    for (const auto& [bounds, path] : paths_) {
      flow_.paths.push_back(path);
      if (code_.empty()) continue;
      flow_.pace += path.pace();
      if (path.covers.last < counted_until) continue;
      flow_.covered += path.covers.last + 1 - std::max(counted_until, path.covers.first);
      counted_until = path.covers.last + 1;
    }
  }

  void finish_sites() {
    for (const auto& [edge, entries] : destinations_) {
      sites_[edge.first].destinations.push_back({edge.second, entries});
    }
    for (auto& [instruction, site] : sites_) {
      site.instruction = instruction;
      std::ranges::stable_sort(site.destinations, std::greater(), &BranchDestination::entries);
      flow_.sites.push_back(std::move(site));
    }
  }

  const Profile& profile_;
  const MachineCode& machine_code_;
  FunctionId function_;
  FunctionBytes bytes_;
  std::vector<disasm::Instruction> code_;
  std::vector<uint32_t> stops_before_;  // By instruction: how many earlier ones do not run on.
  std::vector<ElfAddress> jump_targets_;

  FunctionFlow flow_;
  std::vector<Passage> passages_;
  std::map<std::pair<ElfAddress, ElfAddress>, CodePath> paths_;
  std::map<uint32_t, BranchSite> sites_;
  std::map<std::pair<uint32_t, LocationId>, uint64_t> destinations_;
};

}  // namespace

TracedFunction trace_function(const Profile& profile, const MachineCode& machine_code,
                              FunctionId function, std::span<const Transfer> transfers) {
  return Tracer(profile, machine_code, function).trace(transfers);
}

}  // namespace hotline::analysis
