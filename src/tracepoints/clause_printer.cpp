#include "tracepoints/clause_printer.h"

#include <algorithm>
#include <bit>

#include "base/words.h"
#include "tracepoints/byte_text.h"

namespace hotline::tracepoints {
namespace {

using Kind = Expression::Kind;

// A sample can give a width, and the kernel's own buffer holds no more.
constexpr size_t kWidest = 8192;
constexpr size_t kAny = SIZE_MAX;
constexpr size_t kMostRemembered = size_t{1} << 16;

bool has_flag(const Clause& clause, char flag) {
  return std::ranges::find(clause.flags, flag) != clause.flags.end();
}

size_t amount_of(const Expression& given, Bytes sample, size_t otherwise) {
  const auto amount = static_cast<int32_t>(given.number(sample).value_or(UINT64_MAX));
  return amount < 0 ? otherwise : std::min<size_t>(amount, kWidest);
}

// Most clauses are a whole field or a fixed element of one, without flags or width.
bool put_plain_number(const Clause& clause, Bytes sample, TextBuffer& out) {
  const Expression& argument = clause.argument;
  const bool is_element = argument.kind == Kind::Element;
  if (is_element && argument.operands[1].kind != Kind::Constant) return false;
  const Expression& whole = is_element ? argument.operands[0] : argument;
  if (whole.kind != Kind::Field || (whole.field->kind == Field::Kind::Number) == is_element) {
    return false;
  }
  const auto stored =
      argument.type.element(whole.field->in(sample), is_element ? argument.operands[1].value : 0);
  if (!stored) return false;
  const uint64_t value = clause.type.narrow(*stored);
  if (clause.letter == 'x') out.hex(value);
  if (clause.letter == 'u') out.decimal(value);
  if (clause.letter == 'd') out.decimal(static_cast<int64_t>(value));
  return clause.letter == 'x' || clause.letter == 'u' || clause.letter == 'd';
}

// Without the spaces that fill its width.
void put_number(const Clause& clause, uint64_t value, size_t width, size_t precision,
                TextBuffer& out) {
  const size_t start = out.size();
  if (clause.type.is_signed && static_cast<int64_t>(value) < 0) {
    out.put('-');
    value = -value;
  } else if (clause.type.is_signed && (has_flag(clause, '+') || has_flag(clause, ' '))) {
    out.put(has_flag(clause, '+') ? '+' : ' ');
  }
  if (value != 0 && has_flag(clause, '#') && !clause.type.is_signed && clause.letter != 'u') {
    out.put('0');
    if (clause.letter != 'o') out.put(clause.letter);
  }
  const bool fills = has_flag(clause, '0') && !has_flag(clause, '-');
  const size_t filled = fills ? width - std::min(width, out.size() - start) : 0;
  const size_t digits = precision != kAny ? precision : filled;
  if (clause.letter == 'x') return out.hex(value, digits, '0');
  if (clause.letter == 'X') return out.right(fmt::format("{:X}", value), digits, '0');
  if (clause.letter == 'o') return out.right(fmt::format("{:o}", value), digits, '0');
  out.decimal(value, digits, '0');
}

bool put_array(const Expression& call, Bytes sample, TextBuffer& out) {
  const auto array = call.operands[0].bytes(sample);
  if (!array) return false;
  if (call.kind == Kind::Bitmask) put_bitmask(*array, out);
  if (call.kind == Kind::CpuList) put_bit_list(*array, out);
  if (call.operands.size() == 1) return true;
  const auto count = call.operands[1].number(sample);
  if (!count) return false;
  if (call.kind == Kind::Hex) {
    put_hex(array->first(std::min(*count, array->size())), call.operands[2].text, out);
    return true;
  }
  const uint64_t size = call.operands[2].number(sample).value_or(0);
  if (!std::has_single_bit(size) || size > sizeof(uint64_t)) return false;
  for (size_t i = 0; i < std::min(*count, array->size() / size); ++i) {
    if (i > 0) out.put(' ');
    out.decimal(*IntegerType{static_cast<uint8_t>(size)}.element(*array, i));
  }
  return true;
}

bool put_names(const Expression& table, Bytes sample, TextBuffer& out) {
  const std::vector<Expression>& operands = table.operands;
  const auto value = operands[0].number(sample);
  if (!value) return false;
  const bool is_flags = table.kind == Kind::Flags;
  uint64_t rest = is_flags ? IntegerType{operands[0].type.size}.narrow(*value) : *value;
  const size_t start = out.size();
  const auto separate = [&] {
    out.put(out.size() > start ? operands[1].text : std::string_view());
  };
  for (size_t at = is_flags ? 2 : 1; at < operands.size(); at += 2) {
    const Expression& key = operands[at];
    if (key.kind != Kind::Constant || operands[at + 1].kind != Kind::String) continue;
    const uint64_t mask = IntegerType{key.type.size}.narrow(key.value);
    if (is_flags ? mask == 0 || (rest & mask) != mask : key.value != rest) continue;
    separate();
    out.put(operands[at + 1].text);
    if (!is_flags) return true;
    rest &= ~mask;
  }
  if (is_flags && rest == 0) return true;
  separate();
  out.put("0x");
  out.hex(rest);
  return true;
}

}  // namespace

ClausePrinter::ClausePrinter(std::string_view kernel_strings, KernelLookUp look_up)
    : look_up_(std::move(look_up)) {
  for (const std::string_view line : split_words(kernel_strings, "\n")) {
    const size_t quote = line.find('"');
    if (!line.starts_with("0x") || !line.ends_with('"') || quote + 1 == line.size()) continue;
    if (const auto address = parse_number<uint64_t>(line.substr(2, line.find(' ') - 2), 16)) {
      strings_[*address] = line.substr(quote + 1, line.size() - quote - 2);
    }
  }
}

bool ClausePrinter::put(const Clause& clause, Bytes sample, TextBuffer& out) {
  out.put(clause.lead);
  const bool is_plain = clause.flags.empty() && !clause.width && !clause.precision;
  if (is_plain && put_plain_number(clause, sample, out)) return true;
  const size_t width = clause.width ? amount_of(*clause.width, sample, 0) : 0;
  const size_t precision = clause.precision ? amount_of(*clause.precision, sample, kAny) : kAny;
  if (clause.letter == 'p' && prints_pointee(clause.suffix)) {
    const auto bytes = clause.argument.bytes(sample);
    // The width of these two is how much to print.
    const size_t wanted = clause.suffix[0] == 'h' ? width : (width + 7) / 8;
    const bool is_cut = bytes && clause.width && clause.suffix.find_first_of("hb") == 0;
    return bytes &&
           put_pointee(clause.suffix,
                       is_cut ? bytes->first(std::min(wanted, bytes->size())) : *bytes, out);
  }
  piece_.clear();
  TextBuffer& text = width == 0 ? out : piece_;
  if (clause.letter == 's') {
    const size_t start = text.size();
    if (!put_text(clause.argument, sample, text)) return false;
    text.truncate(start + std::min(text.size() - start, precision));
  } else if (const auto value = clause.argument.number(sample); !value) {
    return false;
  } else if (clause.letter == 'p') {
    put_pointer(clause.suffix, clause.type.narrow(*value), text);
  } else if (clause.letter == 'c') {
    text.put(static_cast<char>(*value));
  } else {
    put_number(clause, clause.type.narrow(*value), width, precision, text);
  }
  if (width == 0) return true;
  has_flag(clause, '-') ? out.left(piece_.view(), width) : out.right(piece_.view(), width);
  return true;
}

bool ClausePrinter::put_text(const Expression& argument, Bytes sample, TextBuffer& out) const {
  const Expression* const side = argument.chosen(sample);
  if (side == nullptr) return false;
  if (side->kind == Kind::Flags || side->kind == Kind::Symbolic) {
    return put_names(*side, sample, out);
  }
  if (side->kind >= Kind::Hex) return put_array(*side, sample, out);
  if (const auto address = side->number(sample)) {
    const auto known = strings_.find(*address);
    if (known != strings_.end()) {
      out.put(known->second);
    } else if (side->kind != Kind::Constant) {
      out.hex(*address);
    }
    return true;
  }
  const auto bytes = side->bytes(sample);
  if (bytes) out.put(as_text(*bytes).substr(0, as_text(*bytes).find('\0')));
  return bytes.has_value();
}

void ClausePrinter::put_pointer(std::string_view suffix, uint64_t address, TextBuffer& out) {
  const bool is_code = suffix.find_first_of("SsFfB") == 0;
  if (is_code) {
    if (functions_.size() == kMostRemembered) functions_.clear();
    const auto [known, is_new] = functions_.try_emplace(address);
    if (is_new) known->second = look_up_({address});
    if (const std::optional<KernelFunction>& function = known->second) {
      out.put(function->name);
      if (suffix[0] == 's' || suffix[0] == 'f') return;
      out.put("+0x");
      return out.hex(address - function->start.value);
    }
  }
  if (address == 0 && !is_code) return out.put("(nil)");
  out.put("0x");
  out.hex(address);
}

}  // namespace hotline::tracepoints
