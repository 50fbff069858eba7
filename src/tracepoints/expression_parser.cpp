#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "tracepoints/expression.h"

namespace hotline::tracepoints {
namespace {

using Kind = Expression::Kind;

constexpr int kMaxDepth = 200;
constexpr IntegerType kInt{4, true};

struct Infix {
  std::string_view sign;
  int precedence;
  Kind kind;
};

// Longer signs come before those that they begin with.
constexpr Infix kInfixes[] = {
    {"||", 1, Kind::Either},      {"&&", 2, Kind::Both},        {"|", 3, Kind::BitOr},
    {"^", 4, Kind::BitXor},       {"&", 5, Kind::BitAnd},       {"==", 6, Kind::Equal},
    {"!=", 6, Kind::Unequal},     {"<<", 8, Kind::ShiftLeft},   {">>", 8, Kind::ShiftRight},
    {"<=", 7, Kind::LessOrEqual}, {">=", 7, Kind::LessOrEqual}, {"<", 7, Kind::Less},
    {">", 7, Kind::Less},         {"+", 9, Kind::Add},          {"-", 9, Kind::Subtract},
    {"*", 10, Kind::Multiply},    {"/", 10, Kind::Divide},      {"%", 10, Kind::Remainder}};

[[noreturn]] void give_up() { fail("a tracepoint's format cannot be understood"); }

bool is_in_word(char c) { return absl::ascii_isalnum(c) || c == '_'; }

IntegerType promoted(IntegerType type) { return type.size < kInt.size ? kInt : type; }

IntegerType common_type(IntegerType a, IntegerType b) {
  a = promoted(a);
  b = promoted(b);
  if (a.size != b.size) return a.size > b.size ? a : b;
  return {a.size, a.is_signed && b.is_signed};
}

Expression constant(uint64_t value, IntegerType type = kInt) {
  return {.type = type, .value = type.narrow(value)};
}

Expression node_of(Kind kind, IntegerType type, std::vector<Expression> operands) {
  Expression node{.kind = kind, .type = type, .operands = std::move(operands)};
  for (const Expression& operand : node.operands) {
    node.height = std::max<uint16_t>(node.height, operand.height + 1);
  }
  if (node.height > kMaxDepth) give_up();
  const auto is_constant = [](const Expression& one) { return one.kind == Kind::Constant; };
  const auto known =
      std::ranges::all_of(node.operands, is_constant) ? node.number({}) : std::nullopt;
  return known ? constant(*known, type) : std::move(node);
}

// An initializer list would copy them.
template <typename... Operands>
std::vector<Expression> list_of(Operands... operands) {
  std::vector<Expression> list;
  (list.push_back(std::move(operands)), ...);
  return list;
}

Expression of_two(Kind kind, Expression a, Expression b) {
  const bool is_shift = kind == Kind::ShiftLeft || kind == Kind::ShiftRight;
  const IntegerType type = is_shift ? promoted(a.type) : common_type(a.type, b.type);
  return node_of(kind, type, list_of(std::move(a), std::move(b)));
}

class Parser {
 public:
  Parser(std::string_view text, std::span<const Field> fields, uint8_t long_size)
      : rest_(trim(text)), fields_(fields), long_size_(long_size) {}

  std::vector<Expression> whole() {
    std::vector<Expression> all = arguments();
    if (!rest_.empty()) give_up();
    return all;
  }

 private:
  void advance(size_t count) { rest_ = trim(rest_.substr(count)); }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    advance(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) give_up();
  }

  std::string_view word() {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
    advance(taken.size());
    return taken;
  }

  // The braces around the pairs of a table only group them.
  std::vector<Expression> arguments() {
    std::vector<Expression> list;
    do {
      const bool is_pair = accept("{");
      if (is_pair && accept("}")) continue;
      list.push_back(choice());
      if (!is_pair) continue;
      expect(",");
      list.push_back(choice());
      expect("}");
    } while (accept(","));
    return list;
  }

  template <typename Parse>
  Expression nested(Parse parse) {
    if (++depth_ > kMaxDepth) give_up();
    Expression result = parse();
    --depth_;
    return result;
  }

  Expression choice() {
    Expression condition = binary(1);
    if (!accept("?")) return condition;
    Expression if_true = nested([&] { return choice(); });
    expect(":");
    Expression if_false = nested([&] { return choice(); });
    const IntegerType type = common_type(if_true.type, if_false.type);
    return node_of(Kind::Choice, type,
                   list_of(std::move(condition), std::move(if_true), std::move(if_false)));
  }

  Expression binary(int loosest) {
    Expression left = unary();
    while (true) {
      const Infix* const infix = std::ranges::find_if(
          kInfixes, [&](const Infix& each) { return rest_.starts_with(each.sign); });
      if (infix == std::end(kInfixes) || infix->precedence < loosest) return left;
      advance(infix->sign.size());
      Expression right = nested([&] { return binary(infix->precedence + 1); });
      if (infix->sign == ">" || infix->sign == ">=") std::swap(left, right);
      left = of_two(infix->kind, std::move(left), std::move(right));
    }
  }

  Expression unary() {
    return nested([&] {
      if (accept("-")) return of_two(Kind::Subtract, constant(0), unary());
      if (accept("~")) return of_two(Kind::BitXor, constant(UINT64_MAX), unary());
      if (accept("!")) return of_two(Kind::Equal, constant(0), unary());
      if (accept("+") || accept("&")) return unary();  // A field serves as its own address.
      if (const auto type = type_in_brackets(true)) return cast(*type, unary());
      Expression value = primary();
      while (accept("[")) {
        const IntegerType type = value.type;
        value = node_of(Kind::Element, type, list_of(std::move(value), choice()));
        expect("]");
      }
      return value;
    });
  }

  // Takes "(TYPE)". Of a name that we do not know, only what follows tells whether it is a type.
  std::optional<std::string_view> type_in_brackets(bool is_cast) {
    if (!rest_.starts_with('(')) return std::nullopt;
    const auto* end = std::find_if_not(rest_.begin() + 1, rest_.end(),
                                       [](char c) { return is_in_word(c) || c == ' '; });
    end = std::find_if_not(end, rest_.end(), [](char c) { return c == '*' || c == ' '; });
    const std::string_view type = trim({rest_.begin() + 1, end});
    if (end == rest_.end() || *end != ')' || type.empty() || absl::ascii_isdigit(type[0]))
      return {};
    const std::string_view after = trim({end + 1, rest_.end()});
    const bool has_operand =
        after.substr(0, 1).find_first_of("(~\"") == 0 || (!after.empty() && is_in_word(after[0]));
    if (is_cast && !has_operand && !IntegerType::named(type, long_size_)) return std::nullopt;
    rest_ = after;
    return type;
  }

  Expression cast(std::string_view type_name, Expression value) const {
    const bool is_array = value.kind == Kind::Field && value.field->kind != Field::Kind::Number;
    if (is_array && type_name.ends_with('*')) type_name.remove_suffix(1);
    const auto type = IntegerType::named(type_name, long_size_);
    if (type && is_array) value.type = *type;
    if (!type || is_array || value.kind == Kind::String) return value;
    return node_of(Kind::Cast, *type, list_of(std::move(value)));
  }

  Expression primary() {
    if (accept("(REC)->") || accept("REC->")) return field_named(word());
    if (accept("(")) return closed(choice());
    if (rest_.starts_with('"')) {
      Expression string{.kind = Kind::String};
      while (rest_.starts_with('"')) string.text += quoted();
      return string;
    }
    if (rest_.starts_with('\'')) return constant(quoted()[0]);
    const std::string_view name = word();
    if (name.empty()) give_up();
    if (absl::ascii_isdigit(name[0])) return literal(name);
    if (name == "sizeof") return size_of();
    if (name == "true" || name == "false") return constant(name == "true" ? 1 : 0);
    return accept("(") ? closed(call(name)) : Expression{.kind = Kind::Name};
  }

  Expression closed(Expression inside) {
    expect(")");
    return inside;
  }

  std::string quoted() {
    std::string text;
    size_t at = 1;
    for (; at < rest_.size() && rest_[at] != rest_[0]; ++at) {
      const bool is_escape = rest_[at] == '\\' && at + 1 < rest_.size();
      const char c = rest_[is_escape ? ++at : at];
      const size_t control = is_escape ? std::string_view("ntr").find(c) : std::string_view::npos;
      text += control == std::string_view::npos ? c : "\n\t\r"[control];
    }
    if (at == rest_.size()) give_up();
    advance(at + 1);
    return text;
  }

  Expression literal(std::string_view text) const {
    const std::string_view digits = text.substr(0, text.find_first_of("uUlL"));
    const std::string suffix = absl::AsciiStrToLower(std::string(text.substr(digits.size())));
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = is_hex ? 16 : digits[0] == '0' ? 8 : 10;
    const auto value = parse_number<uint64_t>(digits.substr(is_hex ? 2 : 0), base);
    if (!value) give_up();
    const bool is_unsigned = suffix.find('u') != std::string::npos;
    const auto longs = std::ranges::count(suffix, 'l');
    IntegerType type{longs == 0 ? kInt.size : longs == 1 ? long_size_ : uint8_t{8}, !is_unsigned};
    if (type.narrow(*value) != *value && base != 10) type.is_signed = false;
    if (type.narrow(*value) != *value) type = {8, !is_unsigned};
    return constant(*value, type);
  }

  Expression size_of() {
    if (const auto name = type_in_brackets(false)) {
      const auto type = IntegerType::named(*name, long_size_);
      if (!type) give_up();
      return constant(type->size, {long_size_});
    }
    const Expression value = unary();
    return constant(value.kind == Kind::Field ? value.field->size : value.type.size, {long_size_});
  }

  Expression field_named(std::string_view name, Kind kind = Kind::Field) const {
    const auto found = std::ranges::find(fields_, name, &Field::name);
    if (found == fields_.end()) give_up();
    return {.kind = kind, .type = kind == Kind::Length ? kInt : found->type, .field = &*found};
  }

  Expression call(std::string_view name) {
    if (name.starts_with("__get_"))
      return getter(name.substr(name.starts_with("__get_rel_") ? 10 : 6));
    std::vector<Expression> given = arguments();
    const size_t count = given.size();
    if (name == "__builtin_expect" && count == 2) return std::move(given[0]);
    if (name.starts_with("__print_hex") && count == 2) {
      given.push_back({.kind = Kind::String, .text = name == "__print_hex" ? " " : ""});
      return node_of(Kind::Hex, {}, std::move(given));
    }
    if (name == "__print_array" && count == 3) return node_of(Kind::Numbers, {}, std::move(given));
    const bool is_flags = name.starts_with("__print_flags") && count >= 2 && count % 2 == 0;
    if (!is_flags && (!name.starts_with("__print_symbolic") || count % 2 != 1)) give_up();
    return node_of(is_flags ? Kind::Flags : Kind::Symbolic, {}, std::move(given));
  }

  Expression getter(std::string_view what) {
    if (what == "dynamic_array_len") return field_named(word(), Kind::Length);
    if (what == "str" || what == "dynamic_array" || what == "sockaddr") return field_named(word());
    if (what != "bitmask" && what != "cpumask") give_up();
    return node_of(what == "bitmask" ? Kind::Bitmask : Kind::CpuList, {},
                   list_of(field_named(word())));
  }

  std::string_view rest_;
  std::span<const Field> fields_;
  uint8_t long_size_;
  int depth_ = 0;
};

}  // namespace

std::vector<Expression> parse_arguments(std::string_view text, std::span<const Field> fields,
                                        uint8_t long_size) {
  return Parser(text, fields, long_size).whole();
}

}  // namespace hotline::tracepoints
