// Options and values that several commands take, and that must mean the same in each. The actions
// store into the arguments, and a value that is amiss throws a UsageError.
#pragma once

#include "analysis/stacks/frames.h"
#include "cli/options.h"
#include "text/format.h"

namespace hotline::cli {

Option format_option(text::Format& format);
// --inline and --no-inline.
OptionTable inline_options(bool& inlines);
// Those, and --max-stack.
OptionTable stack_view_options(analysis::StackView& view);
// -t, for tables of text.
Option column_separator_option(std::string& separator);

// "10", "2.5%".
double percent_value(std::string_view text, double most = 100);
// "0.5s", "250ms". A bare number counts in `unit`.
Time length_of_time(std::string_view text, Time unit);
// As it is typed, but that \t stands for a tab.
std::string separator_value(std::string_view text);

}  // namespace hotline::cli
