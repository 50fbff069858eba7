#include "tracepoints/print_format.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"

namespace hotline::tracepoints {
namespace {

// The kernel's longest have a few thousand bytes.
constexpr size_t kLongestFormat = size_t{256} << 10;

class ClauseReader {
 public:
  ClauseReader(std::vector<Expression> arguments, uint8_t long_size)
      : arguments_(std::move(arguments)), long_size_(long_size) {}

  PrintFormat read() {
    const Expression pattern = next_argument();
    if (pattern.kind != Expression::Kind::String) fail("a print format begins with a string");
    PrintFormat format;
    for (rest_ = pattern.text; !rest_.empty();) {
      const char c = take();
      if (c != '%' || rest_.starts_with('%')) {
        format.ending += c == '%' ? take() : c;
      } else {
        format.clauses.push_back(conversion(std::exchange(format.ending, {})));
      }
    }
    return format;
  }

 private:
  char take() {
    if (rest_.empty()) fail("a print format ends within a conversion");
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  std::string_view take_any_of(std::string_view letters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(letters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Expression next_argument() {
    if (used_ == arguments_.size()) fail("a print format lacks an argument");
    return std::move(arguments_[used_++]);
  }

  std::optional<Expression> amount() {
    if (!take_any_of("*").empty()) return next_argument();
    const auto number = parse_number<uint64_t>(take_any_of("0123456789"));
    return number ? std::optional(Expression{.value = *number}) : std::nullopt;
  }

  Clause conversion(std::string lead) {
    Clause clause{std::move(lead), std::string(take_any_of("-+ #0")), amount()};
    if (!take_any_of(".").empty()) clause.precision = amount().value_or(Expression());
    const std::string_view length = take_any_of("hlLzZt");
    clause.letter = take();
    if (std::string_view("diuxXocsp").find(clause.letter) == std::string_view::npos) {
      fail("a print format has an unknown conversion");
    }
    clause.type = {long_size_, clause.letter == 'd' || clause.letter == 'i'};
    if (length.empty() && clause.letter != 'p') clause.type.size = 4;
    if (length == "h" || length == "hh") clause.type.size = length == "h" ? 2 : 1;
    if (length == "ll" || length == "L") clause.type.size = 8;
    while (clause.letter == 'p' && !rest_.empty() && absl::ascii_isalnum(rest_[0])) {
      clause.suffix += take();
    }
    clause.argument = next_argument();
    return clause;
  }

  std::vector<Expression> arguments_;
  size_t used_ = 0;
  uint8_t long_size_;
  std::string_view rest_;
};

}  // namespace

std::optional<PrintFormat> read_print_format(std::string_view description,
                                             std::span<const Field> fields, uint8_t long_size) {
  constexpr std::string_view kLabel = "\nprint fmt:";
  const size_t label = description.find(kLabel);
  if (label == std::string_view::npos || description.size() > kLongestFormat) return std::nullopt;
  try {
    const std::string_view text = description.substr(label + kLabel.size());
    return ClauseReader(parse_arguments(text, fields, long_size), long_size).read();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace hotline::tracepoints
