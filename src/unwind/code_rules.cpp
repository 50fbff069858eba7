#include "unwind/code_rules.h"

#include <algorithm>
#include <utility>

namespace hotline::unwind {
namespace {

using binary::FrameRow;
using binary::RegisterRule;
using Where = RegisterRule::Kind;

// The dynamic loader's first instructions are written by hand, without call frame information.
constexpr uint64_t kEntryCodeSize = 96;
constexpr uint64_t kLongestCall = 7;

// 0 for a register that is unchanged, as in a Rule; nothing if a Rule cannot say where it is.
std::optional<int32_t> saved_offset(const RegisterRule& rule) {
  if (rule.kind == Where::Unchanged) return 0;
  if (rule.kind == Where::AtOffset && rule.operand != 0) return rule.operand;
  return std::nullopt;
}

Rule boil_down(const Machine& machine, const FrameRow& row) {
  const RegisterRule& return_rule = row.registers[row.return_register];
  if (return_rule.kind == Where::Undefined) return {.kind = Rule::Kind::ThreadEntry};

  const auto return_offset = saved_offset(return_rule);
  const auto frame_pointer_offset = saved_offset(row.registers[machine.frame_pointer]);
  const bool from_stack_pointer = row.cfa_register == machine.stack_pointer;
  const bool has_simple_cfa = row.cfa_expression.empty() &&
                              std::in_range<int32_t>(row.cfa_offset) &&
                              (from_stack_pointer || row.cfa_register == machine.frame_pointer);
  if (row.is_signal_frame || !has_simple_cfa || !return_offset || !frame_pointer_offset ||
      (*return_offset == 0 && row.return_register != machine.link_register) ||
      row.registers[machine.stack_pointer].kind != Where::Unchanged) {
    return {.kind = Rule::Kind::FullRow};
  }
  return {.kind = from_stack_pointer ? Rule::Kind::FromStackPointer : Rule::Kind::FromFramePointer,
          .frame_size = static_cast<int32_t>(row.cfa_offset),
          .return_offset = *return_offset,
          .frame_pointer_offset = *frame_pointer_offset};
}

}  // namespace

CodeRules::CodeRules(const Machine& machine, const binary::ElfFile& file, FindDebugFile debug_file)
    : machine_(machine), file_(file), frames_(file), find_debug_file_(std::move(debug_file)) {}

std::optional<FrameRow> CodeRules::find_row(ElfAddress address) const {
  if (auto row = frames_.row_at(address)) return row;
  const auto& debug_frames = debug_frames_.get([this] {
    const binary::ElfFile* debug_file = find_debug_file_ ? find_debug_file_() : nullptr;
    return debug_file != nullptr ? std::make_unique<binary::CallFrames>(*debug_file) : nullptr;
  });
  return debug_frames ? debug_frames->row_at(address) : std::nullopt;
}

std::optional<FrameRow> CodeRules::row_at(FileOffset offset, bool is_return_address) const {
  const std::optional<ElfAddress> address = file_.address_of(offset - (is_return_address ? 1 : 0));
  return address ? find_row(*address) : std::nullopt;
}

Rule CodeRules::rule_at(FileOffset offset, bool is_return_address) const {
  const uint64_t back = is_return_address ? 1 : 0;
  const std::optional<ElfAddress> address = file_.address_of(offset - back);
  if (!address) return {};
  const std::optional<FrameRow> row = find_row(*address);
  // Only here is the code itself read, which would cost a page fault for most addresses.
  if ((!row || row->is_signal_frame) && is_signal_return(*address + back)) {
    return {.kind = Rule::Kind::SignalReturn};
  }
  return row ? boil_down(machine_, *row) : rule_without_row(*address);
}

bool CodeRules::is_signal_return(ElfAddress address) const {
  const Bytes expected = machine_.signal_return_code;
  return std::ranges::equal(file_.bytes_at(address, expected.size()), expected);
}

Rule CodeRules::rule_without_row(ElfAddress address) const {
  const ElfAddress entry = file_.entry_point();
  if (entry.value != 0 && address - entry < kEntryCodeSize) {
    return {.kind = Rule::Kind::ThreadEntry};
  }
  const binary::Section* const stubs = stub_section_at(address);
  if (stubs == nullptr) return {};
  return machine_.rule_in_stub(file_.bytes_at(address), address - stubs->address);
}

const binary::Section* CodeRules::stub_section_at(ElfAddress address) const {
  for (const binary::Section& section : file_.sections()) {
    if (!section.contains(address)) continue;
    if (section.name.starts_with(".plt") || section.name == ".iplt") return &section;
  }
  return nullptr;
}

Bytes CodeRules::code_before(ElfAddress address) const {
  return file_.bytes_at(address - kLongestCall, kLongestCall);
}

bool CodeRules::follows_call(FileOffset offset) const {
  const std::optional<ElfAddress> address = file_.address_of(offset - 1);
  return address && frames_.function_at(*address) &&
         machine_.ends_with_call(code_before(*address + 1));
}

bool CodeRules::may_call(FileOffset offset, const CodeRules& callee, FileOffset place) const {
  const std::optional<ElfAddress> after = file_.address_of(offset);
  const auto distance = after ? machine_.call_distance(code_before(*after)) : std::nullopt;
  if (!distance || stub_section_at(*after + *distance) != nullptr) return true;
  const std::optional<binary::CodeBounds> called = frames_.function_at(*after + *distance);
  if (!called) return true;

  const auto address = &callee == this ? file_.address_of(place) : std::nullopt;
  const auto reached = address ? frames_.function_at(*address) : std::nullopt;
  if (reached && reached->start == called->start) return true;
  // A tail call, or a jump to the cold part of the function, leaves no frame in between.
  const Bytes code = file_.bytes_at(called->start, called->size);
  for (size_t at = 0; at < code.size(); at += machine_.instruction_alignment) {
    const std::optional<int64_t> jump = machine_.jump_distance(code.subspan(at));
    if (!jump) continue;
    const ElfAddress target = called->start + at + *jump;
    if (reached ? target - reached->start < reached->size : stub_section_at(target) != nullptr) {
      return true;
    }
  }
  return false;
}

}  // namespace hotline::unwind
