#include "cli/common_options.h"

#include <algorithm>
#include <cmath>

namespace hotline::cli {

Option format_option(text::Format& format) {
  using enum text::Format;
  return {"--format FORMAT", "text, json or csv",
          store_choice(format, {{"text", Text}, {"json", Json}, {"csv", Csv}})};
}

OptionTable inline_options(bool& inlines) {
  return {
      {"--inline", "Show inlined functions in stacks (the default)", set(inlines)},
      {"--no-inline", "Show real functions only", set(inlines, false)},
  };
}

OptionTable stack_view_options(analysis::StackView& view) {
  const auto store_depth = [&view](std::string_view value) {
    view.max_depth = std::max(1U, number_value<uint32_t>(value));
  };
  return inline_options(view.inlines) +
         OptionTable{
             {"--max-stack N", "Read at most N frames of a stack, from the leaf", store_depth}};
}

Option column_separator_option(std::string& separator) {
  return {"-t, --field-separator TEXT", "Put TEXT between columns",
          [&separator](std::string_view text) {
            if (text == ".") fail_usage("a dot is part of the figures");
            separator = separator_value(text);
          }};
}

double percent_value(std::string_view text, double most) {
  const double percent =
      parse_number<double>(text.substr(0, text.find_last_not_of("% ") + 1)).value_or(-1);
  if (percent >= 0 && percent <= most) return percent;
  fail_usage("'{}' is not a percentage{}", text,
             most == 100 ? " from 0 to 100" : ", such as 10 or 2.5");
}

Time length_of_time(std::string_view text, Time unit) {
  constexpr std::pair<std::string_view, Time> kUnits[] = {
      {"ns", 1}, {"us", 1000}, {"ms", 1'000'000}, {"s", kNanosPerSecond}};
  std::string_view number = text;
  for (const auto& [suffix, length] : kUnits) {
    if (!text.ends_with(suffix)) continue;
    number = trim(text.substr(0, text.size() - suffix.size()));
    unit = length;
    break;
  }
  const double nanos = parse_number<double>(number).value_or(0) * static_cast<double>(unit);
  if (std::isnan(nanos) || nanos < 1 || nanos > 1e15) {
    fail_usage("'{}' is not a length of time, such as 0.5s or 250ms", text);
  }
  return std::llround(nanos);
}

std::string separator_value(std::string_view text) {
  return std::string(text == "\\t" ? "\t" : text);
}

}  // namespace hotline::cli
