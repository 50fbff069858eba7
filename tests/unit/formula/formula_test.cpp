#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "formula/batch.h"
#include "formula/metric.h"
#include "formula/postfix.h"

namespace hotline::formula {
namespace {

using Values = std::vector<std::optional<double>>;

StepId compile(Program& program, std::string_view equation) {
  return compile_postfix(
      program, equation,
      {[&](std::string_view, uint32_t index) { return program.input(index, Type::Integer); },
       [&](std::string_view) { return program.constant({}); }});
}

Value postfix(std::string_view equation) {
  Program program;
  const StepId result = compile(program, equation);
  return program.evaluate({})[result];
}

std::optional<double> infix(std::string_view text, const Values& values = {}) {
  return Metric(text).evaluate(values);
}

TEST(Postfix, FollowsTheTypeRules) {
  EXPECT_EQ(postfix("7 2 UDIV"), Value::of_integer(3));
  EXPECT_EQ(postfix("7 2 FDIV 3 UMUL"), Value::of_integer(10));
  EXPECT_EQ(postfix("7 2 FDIV 3 2 FDIV UDIV"), Value::of_integer(3));
  EXPECT_EQ(postfix("7 0 FDIV"), Value::of_real(0.0));
  EXPECT_EQ(postfix("0x0c 1 2 << AND 3 UGT true &&"), Value::of_integer(1));
  EXPECT_EQ(postfix("2 5 USUB"), Value::of_integer(-3));
}

TEST(Postfix, NeverWraps) {
  EXPECT_EQ(postfix("400000000000 1000000000 UMUL 400000000000 UDIV"),
            Value::of_integer(1'000'000'000));
  EXPECT_FALSE(postfix("1 100 << 1 100 << UMUL").is_known());
  EXPECT_FALSE(postfix("4 $Missing UDIV").is_known());
}

TEST(Postfix, RejectsMalformedEquations) {
  for (const char* equation : {"", "1 UADD", "1 2", "1 2 POW", "A x READ"}) {
    EXPECT_THROW(postfix(equation), Error) << equation;
  }
}

TEST(Batch, EqualsTheExactEvaluatorAtEveryMagnitude) {
  Program program;
  const StepId results[] = {compile(program, "A 0 READ 1000000000 UMUL A 1 READ UDIV"),
                            compile(program, "A 0 READ A 1 READ FSUB 100 UMUL A 1 READ FDIV"),
                            compile(program, "A 0 READ $Missing FDIV")};
  Batch batch(program, results, 2);
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int shift = 1; shift < 64; ++shift) {
    for (const uint32_t input : batch.used_inputs()) {
      for (int64_t& cell : batch.input(input)) cell = static_cast<int64_t>(random() >> shift);
    }
    batch.evaluate(Batch::kRows);
    for (size_t row = 0; row < Batch::kRows; ++row) {
      const Value inputs[] = {Value::of_integer(batch.input(0)[row]),
                              Value::of_integer(batch.input(1)[row])};
      const auto exact = program.evaluate(inputs);
      for (const StepId result : results) EXPECT_EQ(batch.value(result, row), exact[result]);
    }
  }
}

TEST(Metric, FollowsPrecedence) {
  EXPECT_EQ(infix("1 + 2 * 3 - -4 / 2"), 9);
  EXPECT_EQ(infix("8 - 2 - 1 > 4 & 7 % 4 < 3.5 | 0"), 1);
  EXPECT_EQ(infix("1 if 0 else 2 if 1e-3 else 3"), 2);
  EXPECT_EQ(infix("max(min(5, 2), .5) + d_ratio(3, 0)"), 2);
}

TEST(Metric, UnescapesEventNames) {
  const Metric metric(R"(cpu@uops\,cmask\=1@k / topdown\-be:u / source_count(4k_miss) + iffy)");
  const std::vector<MetricInput> expected = {
      {"cpu/uops,cmask=1/k"}, {"topdown-be:u"}, {"4k_miss", true}, {"iffy"}};
  EXPECT_EQ(metric.inputs(), expected);
  EXPECT_EQ(metric.evaluate(Values{12, 2, 3, 1}), 3);
}

TEST(Metric, IsUnknownOnlyWhereItMustBe) {
  EXPECT_EQ(infix("a / b", {1, 0}), std::nullopt);
  EXPECT_EQ(infix("a + 1", {std::nullopt}), std::nullopt);
  EXPECT_EQ(infix("a if b > 0 else c", {std::nullopt, 0, 5}), 5);
  EXPECT_EQ(infix("#mystery + 1"), std::nullopt);
}

TEST(Metric, NeedsNoEventOfABranchThatIsRuledOut) {
  MetricContext context;
  context.literal = [](std::string_view name) { return name == "smt_on" ? 1 : 0; };
  context.has_event = [](std::string_view event) { return event == "slots"; };
  context.metric = [](std::string_view name) -> std::optional<std::string> {
    if (name == "loop") return "loop + 1";
    if (name == "width") return "old if has_event(old) else slots";
    return std::nullopt;
  };
  const Metric metric("single if 1 - #SMT_on else width / 2", context);
  EXPECT_EQ(metric.inputs(), std::vector<MetricInput>{{"slots"}});
  EXPECT_EQ(metric.evaluate(Values{8}), 4);
  EXPECT_THROW(Metric("loop", context), Error);
}

TEST(Metric, RejectsMalformedExpressions) {
  for (const char* text : {"", "1 +", "(a", "a b", "a if b", "pow(a, 2)", "min(a)"}) {
    EXPECT_THROW(infix(text), Error) << text;
  }
  EXPECT_THROW(infix(std::string(1000, '(')), Error);
}

}  // namespace
}  // namespace hotline::formula
