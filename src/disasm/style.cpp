#include "disasm/style.h"

#include <algorithm>
#include <array>

namespace hotline::disasm {
namespace {

constexpr size_t kMnemonicWidth = 6;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view without_leading_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

bool is_prefix(std::string_view word) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"lock", "rep", "repne", "notrack", "xacquire", "xrelease", "data16", "addr32", "rex64", "cs",
       "ds", "es", "fs", "gs", "ss", "wait"});
  return word.starts_with('{') || std::ranges::find(kPrefixes, word) != kPrefixes.end();
}

// A segment, a vector or a shift's count says nothing about the size of the other operand.
bool is_sizing_register(std::string_view operand, std::string_view mnemonic) {
  if (!operand.starts_with('%') || operand.find_first_of(":m") != std::string_view::npos) {
    return false;
  }
  constexpr auto kShifts =
      std::to_array<std::string_view>({"shl", "shr", "sar", "rol", "ror", "rcl", "rcr"});
  return operand != "%cl" || std::ranges::find(kShifts, mnemonic.substr(0, 3)) == kShifts.end();
}

}  // namespace

Words::Words(std::string_view printed) {
  printed = without_leading_blanks(printed);
  operands = printed;
  do {
    prefixes = printed.substr(0, printed.size() - operands.size());
    mnemonic = {operands.begin(), std::ranges::find_if(operands, is_blank)};
    operands = without_leading_blanks(operands.substr(mnemonic.size()));
  } while (!operands.empty() && is_prefix(mnemonic));
}

bool size_is_implied(const Words& words) {
  const std::string_view stem = words.mnemonic.substr(0, words.mnemonic.size() - 1);
  constexpr auto kStackSized =
      std::to_array<std::string_view>({"call", "jmp", "ret", "push", "pop"});
  if (std::ranges::find(kStackSized, stem) != kStackSized.end()) return true;
  // Only the first and the last operand can be told from the parts of an address at a glance.
  const std::string_view first = words.operands.substr(0, words.operands.find(','));
  const std::string_view last = words.operands.substr(words.operands.rfind(' ') + 1);
  if (is_sizing_register(first, stem)) return true;
  return stem != "crc32" && !last.ends_with(')') && is_sizing_register(last, "");
}

void put_words(TextBuffer& out, const Words& words, const Instruction& instruction,
               Architecture architecture) {
  const size_t start = out.size();
  char previous = ' ';
  for (const char c : words.prefixes) {
    if (!is_blank(c) || !is_blank(previous)) out.put(is_blank(c) ? ' ' : c);
    previous = c;
  }
  out.put(words.mnemonic);
  if (words.operands.empty()) return;
  out.repeat(' ', kMnemonicWidth + 1 - std::min(out.size() - start, kMnemonicWidth));

  std::string_view operands = words.operands;
  if (instruction.target) operands = operands.substr(0, operands.rfind(' ') + 1);
  const bool packs_commas = architecture != Architecture::Aarch64;
  for (const char c : operands) {
    if (c != ' ' || previous != ',' || !packs_commas) out.put(is_blank(c) ? ' ' : c);
    previous = c;
  }
  if (instruction.target) out.hex(instruction.target->value);
}

}  // namespace hotline::disasm
