#include "analysis/annotation/listing.h"

#include <map>

#include "analysis/filter.h"
#include "analysis/short_names.h"
#include "base/users.h"
#include "binary/demangle.h"

namespace hotline::analysis {
namespace {

// A jump within a function with a longer name than this reads "<+0x29>".
constexpr size_t kLongestRepeatedName = 32;
// A longer name loses its template arguments in an instruction's text.
constexpr size_t kLongestWholeName = 100;

void put_place(TextBuffer& text, std::string_view name, uint64_t distance) {
  text.put(" <");
  name.size() <= kLongestWholeName ? text.put(name) : text.put(without_arguments(name));
  if (distance != 0 || name.empty()) {
    text.put("+0x");
    text.hex(distance);
  }
  text.put('>');
}

void link_jumps(std::vector<AnnotatedInstruction>& instructions) {
  for (AnnotatedInstruction& instruction : instructions) {
    if (!instruction.is_jump() || !instruction.target) continue;
    instruction.jumps_to = disasm::index_at(instructions, *instruction.target);
    if (instruction.jumps_to) instructions[*instruction.jumps_to].is_jump_target = true;
  }
}

bool same_line(const binary::SourceLine& a, const binary::SourceLine& b) {
  return a.line == b.line && a.file == b.file && a.inlined_symbol == b.inlined_symbol;
}

}  // namespace

Lister::Lister(const Profile& profile, const MachineCode& machine_code, SourceSearch search)
    : profile_(profile),
      machine_code_(machine_code),
      source_files_(std::move(search)),
      got_slots_(profile.modules.size()) {
  for (const FunctionId id : profile.functions.ids()) {
    const Function& function = profile.functions[id];
    if (function.size != 0) functions_by_start_.try_emplace({function.module, function.start}, id);
  }
}

void Lister::add_instructions(const FunctionBytes& bytes, Annotation& annotation) {
  disasm::Disassembler& disassembler = machine_code_.disassembler(bytes);
  const ModuleId module = profile_.functions[annotation.function].module;
  TextBuffer text;
  annotation.instructions.reserve(bytes.bytes.size() / 4 + 4);
  for (size_t used = 0; used < bytes.bytes.size();) {
    text.clear();
    const disasm::Described described =
        disassembler.describe_one(Bytes(bytes.bytes).subspan(used), bytes.address + used, text);
    AnnotatedInstruction instruction{described.instruction};
    if (instruction.target) name_target(bytes, annotation.function, instruction, text);
    if (described.data) name_data(bytes, module, *described.data, instruction, text);
    instruction.text = text.view();
    used += instruction.size;
    annotation.instructions.push_back(std::move(instruction));
  }
  link_jumps(annotation.instructions);
}

void Lister::name_target(const FunctionBytes& bytes, FunctionId function,
                         AnnotatedInstruction& instruction, TextBuffer& text) {
  const Function& own = profile_.functions[function];
  const uint64_t distance = *instruction.target - bytes.address;
  if (instruction.is_jump() && distance < bytes.bytes.size()) {
    put_place(text, own.name.size() <= kLongestRepeatedName ? own.name : std::string_view(),
              distance);
    return;
  }
  const Target target = target_at(bytes, own.module, *instruction.target);
  if (target.name.empty()) return;
  put_place(text, target.name, target.distance);
  instruction.callee_name = target.name;
  instruction.callee = target.function;
}

void Lister::name_data(const FunctionBytes& bytes, ModuleId module, ElfAddress data,
                       AnnotatedInstruction& instruction, TextBuffer& text) {
  text.put("  # ");
  text.hex(data.value);
  const std::optional<Target> held = target_through(bytes, module, data);
  const Target target = held ? *held : target_at(bytes, module, data);
  if (target.name.empty()) return;
  put_place(text, target.name, target.distance);
  if (!held || instruction.flow == disasm::Flow::Next) return;
  instruction.callee_name = target.name;
  instruction.callee = target.function;
}

std::optional<Lister::Target> Lister::target_through(const FunctionBytes& bytes, ModuleId module,
                                                     ElfAddress slot) {
  if (bytes.layout == nullptr) return std::nullopt;
  const auto& slots =
      got_slots_[module.value].get([&] { return binary::read_got_slots(*bytes.layout); });
  const auto found = std::ranges::lower_bound(slots, slot, {}, &binary::GotSlot::slot);
  if (found == slots.end() || found->slot != slot) return std::nullopt;
  if (found->symbol.empty()) return target_at(bytes, module, found->address);
  return Target{demangled(found->symbol)};
}

Lister::Target Lister::target_at(const FunctionBytes& bytes, ModuleId module, ElfAddress address) {
  Known& known = known_.local();
  const auto [entry, is_new] = known.targets.try_emplace({module, address, bytes.generation});
  Target& target = entry->second;
  if (!is_new) return target;
  const auto offset = bytes.offset_of(address);
  const auto symbol = offset ? bytes.module->symbol_at(*offset, bytes.generation) : std::nullopt;
  if (!symbol) return target;
  target.distance = *offset - symbol->start;
  const auto found = functions_by_start_.find({module, symbol->start});
  // A JIT compiler can have put several functions there in turn.
  const Function* const function =
      found == functions_by_start_.end() ? nullptr : &profile_.functions[found->second];
  if (function != nullptr && function_is_called(*function, symbol->symbol)) {
    target.function = found->second;
    target.name = function->name;
  } else {
    target.name = known.names.emplace_back(binary::demangle(symbol->symbol));
  }
  return target;
}

void Lister::add_sources(std::span<const FunctionBytes> code, bool with_text,
                         std::span<Annotation> annotations) {
  std::map<std::pair<const symbols::ModuleCode*, uint32_t>, std::vector<size_t>> by_module;
  for (size_t i = 0; i < code.size(); ++i)
    by_module[{code[i].module, code[i].generation}].push_back(i);
  for (const auto& [module, members] : by_module) {
    std::vector<FileOffset> offsets;
    for (const size_t i : members) {
      for (const AnnotatedInstruction& instruction : annotations[i].instructions) {
        offsets.push_back(code[i].start + (instruction.address - code[i].address));
      }
    }
    if (offsets.empty()) continue;
    const std::vector<binary::InlineChain> chains = module.first->source_at(offsets, module.second);
    std::span<const binary::InlineChain> rest = chains;
    for (const size_t i : members) {
      add_chains(rest.first(annotations[i].instructions.size()), with_text ? module.first : nullptr,
                 annotations[i]);
      rest = rest.subspan(annotations[i].instructions.size());
    }
  }
}

void Lister::add_chains(std::span<const binary::InlineChain> chains,
                        const symbols::ModuleCode* module, Annotation& annotation) {
  const std::string_view own_name = profile_.functions[annotation.function].name;
  for (size_t i = 0; i < chains.size(); ++i) {
    if (chains[i].empty()) continue;
    if (i == 0 || !std::ranges::equal(chains[i], chains[i - 1], same_line)) {
      SourceChain& chain = annotation.sources.emplace_back();
      chain.reserve(chains[i].size());
      for (const auto& [symbol, file, line, checksum] : chains[i]) {
        chain.push_back({symbol.empty() ? own_name : demangled(symbol), file, line});
      }
      if (module != nullptr) add_source_text(*module, chains[i], annotation);
    }
    annotation.instructions[i].source = static_cast<uint32_t>(annotation.sources.size() - 1);
  }
}

// To the chain that was added last.
void Lister::add_source_text(const symbols::ModuleCode& module, const binary::InlineChain& chain,
                             Annotation& annotation) {
  std::vector<DoubtedSource>& doubted = annotation.doubted_sources;
  for (size_t level = 0; level < chain.size(); ++level) {
    const binary::SourceLine& line = chain[level];
    if (line.file.empty()) continue;
    const SourceFile& file = source_file(module, line);
    annotation.sources.back()[level].whole = &file;
    annotation.sources.back()[level].text = file.line(line.line);
    if (file.doubt() && std::ranges::count(doubted, line.file, &DoubtedSource::file) == 0)
      doubted.push_back({line.file, *file.doubt()});
    const bool is_own = annotation.sources.size() == 1 && level + 1 == chain.size();
    if (is_own && file.is_unreadable()) annotation.missing_source = line.file;
  }
}

std::string_view Lister::demangled(std::string_view symbol) {
  Known& known = known_.local();
  const auto [entry, is_new] = known.demangled.try_emplace(symbol);
  if (is_new) entry->second = known.names.emplace_back(binary::demangle(symbol));
  return entry->second;
}

const SourceFile& Lister::source_file(const symbols::ModuleCode& module,
                                      const binary::SourceLine& line) {
  const SourceFile*& file = known_.local().files[{&module, line.checksum, line.file}];
  if (file == nullptr) {
    const FileStamp stamp = module.source_stamp().value_or(FileStamp{.owner = kAnyUser});
    file = &source_files_.at({line.file, line.checksum, stamp});
  }
  return *file;
}

}  // namespace hotline::analysis
