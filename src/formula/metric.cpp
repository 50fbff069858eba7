#include "formula/metric.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/error.h"
#include "base/words.h"

namespace hotline::formula {
namespace {

constexpr int kMaxDepth = 200;
constexpr size_t kMaxEvents = 1000;

struct Infix {
  char sign;
  int precedence;
  Operation operation;
  Type type = Type::Real;
};

constexpr Infix kInfixes[] = {
    {'|', 1, Operation::Either},   {'^', 2, Operation::BitXor, Type::Integer},
    {'&', 3, Operation::Both},     {'<', 4, Operation::Less},
    {'>', 4, Operation::Less},     {'+', 5, Operation::Add},
    {'-', 5, Operation::Subtract}, {'*', 6, Operation::Multiply},
    {'/', 6, Operation::Divide},   {'%', 6, Operation::Remainder, Type::Integer},
};
constexpr int kUnaryPrecedence = 7;

bool is_name_character(char c) {
  return absl::ascii_isalnum(c) || std::string_view("_.:@?\\").find(c) != std::string_view::npos;
}

// What an expression shares with the metrics that it refers to.
struct Compilation {
  Program& program;
  const MetricContext& context;
  std::vector<MetricInput> inputs;
  std::map<std::string, StepId> metrics;  // None while a metric is being parsed.
  int depth = 0;
};

class Parser {
 public:
  Parser(Compilation& shared, std::string_view text)
      : shared_(shared), program_(shared.program), text_(text), rest_(trim(text)) {}

  StepId whole() {
    const StepId result = conditional();
    if (!rest_.empty()) reject("an operator");
    return result;
  }

 private:
  [[noreturn]] void reject(std::string_view wanted) const {
    if (rest_.empty()) fail("expected {} at the end of the metric '{}'", wanted, text_);
    fail("expected {} at '{}' in the metric '{}'", wanted, rest_.substr(0, 20), text_);
  }

  void advance(size_t count) { rest_ = trim(rest_.substr(count)); }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    const bool goes_on = rest_.size() > token.size() && is_name_character(rest_[token.size()]);
    if (is_name_character(token.back()) && goes_on) return false;
    advance(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) reject(fmt::format("'{}'", token));
  }

  template <typename Parse>
  StepId nested(Parse parse) {
    if (++shared_.depth > kMaxDepth) fail("a metric is nested more than {} deep", kMaxDepth);
    const StepId result = parse();
    --shared_.depth;
    return result;
  }

  StepId conditional() {
    return nested([&] {
      const StepId if_true = binary(1);
      if (!accept("if")) return if_true;
      const StepId condition = binary(1);
      expect("else");
      return program_.choose(condition, if_true, conditional());
    });
  }

  StepId binary(int loosest) {
    StepId left = operand();
    while (!rest_.empty()) {
      const Infix* const infix = std::ranges::find(kInfixes, rest_[0], &Infix::sign);
      if (infix == std::end(kInfixes) || infix->precedence < loosest) break;
      advance(1);
      StepId right = binary(infix->precedence + 1);
      if (infix->sign == '>') std::swap(left, right);
      left = program_.apply(infix->operation, infix->type, left, right);
    }
    return left;
  }

  StepId operand() {
    if (accept("-")) {
      const StepId positive = nested([&] { return binary(kUnaryPrecedence); });
      return program_.apply(Operation::Subtract, Type::Real, real(0), positive);
    }
    if (accept("(")) return closed(conditional());
    if (accept("#")) {
      const std::string key = absl::AsciiStrToLower(name());
      return real(shared_.context.literal ? shared_.context.literal(key) : std::nullopt);
    }
    if (const std::optional<double> value = number()) return real(value);
    const std::string word = name();
    return accept("(") ? closed(call(word)) : reference(word);
  }

  StepId closed(StepId inside) {
    expect(")");
    return inside;
  }

  // An event's name can begin like a number: "4k_misses".
  std::optional<double> number() {
    if (rest_.empty() || (!absl::ascii_isdigit(rest_[0]) && rest_[0] != '.')) return std::nullopt;
    double value = 0;
    const char* const first = std::to_address(rest_.begin());
    const auto [end, error] = std::from_chars(first, first + rest_.size(), value);
    const size_t length = end - first;
    if (error != std::errc() || (length < rest_.size() && is_name_character(*end))) return {};
    advance(length);
    return value;
  }

  std::string name() {
    std::string word;
    size_t at = 0;
    for (; at < rest_.size() && is_name_character(rest_[at]); ++at) {
      const bool is_escape = rest_[at] == '\\' && at + 1 < rest_.size();
      if (is_escape) ++at;
      word += rest_[at] == '@' && !is_escape ? '/' : rest_[at];
    }
    if (word.empty()) reject("a number or a name");
    advance(at);
    return word;
  }

  StepId call(std::string_view function) {
    if (function == "source_count") return input({name(), true});
    if (function == "has_event") return answer(shared_.context.has_event);
    if (function == "strcmp_cpuid_str") return answer(shared_.context.is_cpu);
    if (function == "min") return of_two(Operation::Minimum);
    if (function == "max") return of_two(Operation::Maximum);
    if (function == "d_ratio") return of_two(Operation::DivideOrZero);
    fail("unknown function '{}' in the metric '{}'", function, text_);
  }

  StepId answer(const std::function<bool(std::string_view)>& question) {
    const std::string subject = name();
    return question ? real(question(subject) ? 1 : 0) : real(std::nullopt);
  }

  StepId of_two(Operation operation) {
    const StepId first = conditional();
    expect(",");
    return program_.apply(operation, Type::Real, first, conditional());
  }

  StepId reference(const std::string& word) {
    if (const auto known = shared_.metrics.find(word); known != shared_.metrics.end()) {
      if (!known->second.valid()) fail("the metric '{}' refers to itself", word);
      return known->second;
    }
    const auto expression = shared_.context.metric ? shared_.context.metric(word) : std::nullopt;
    if (!expression) return input({word});
    StepId& result = shared_.metrics[word] = StepId::none();
    return result = Parser(shared_, *expression).whole();
  }

  StepId input(MetricInput wanted) {
    std::vector<MetricInput>& inputs = shared_.inputs;
    const size_t index = std::ranges::find(inputs, wanted) - inputs.begin();
    if (index == kMaxEvents) fail("a metric needs more than {} events", kMaxEvents);
    if (index == inputs.size()) inputs.push_back(std::move(wanted));
    return program_.input(index, Type::Real);
  }

  StepId real(std::optional<double> value) { return program_.constant(Value::of_real(value)); }

  Compilation& shared_;
  Program& program_;
  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

Metric::Metric(std::string_view expression, const MetricContext& context) {
  Compilation compilation{program_, context};
  result_ = Parser(compilation, expression).whole();
  program_input_count_ = compilation.inputs.size();
  for (const StepId id : program_.steps_for({&result_, 1})) {
    const Step& step = program_.steps()[id];
    if (step.kind != Step::Kind::Input) continue;
    inputs_.push_back(compilation.inputs[step.input]);
    input_indexes_.push_back(step.input);
  }
}

std::optional<double> Metric::evaluate(std::span<const std::optional<double>> values) const {
  std::vector<Value> inputs(program_input_count_);
  for (size_t i = 0; i < values.size(); ++i) inputs[input_indexes_[i]] = Value::of_real(values[i]);
  return program_.evaluate(inputs)[result_].number();
}

}  // namespace hotline::formula
