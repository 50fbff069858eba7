// The "print fmt" of a tracepoint's description, cut into one clause for each conversion.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotline::tracepoints {

struct Clause {
  std::string_view lead;        // The plain text before the conversion.
  std::string_view conversion;  // Such as "%03d" or "%pS".
  std::string_view argument;    // A C expression, such as "REC->pid".
};

struct PrintFormat {
  std::string_view fields;  // The description up to its "print fmt".
  std::vector<Clause> clauses;
  std::string_view ending;  // The plain text after the last conversion.
};

// Nothing if the format has escapes, or not exactly one argument for each conversion.
std::optional<PrintFormat> split_print_format(std::string_view description);

// An argument that is just a field: "REC->name" or "REC->name[index]", cast to 64 bits or not.
struct FieldUse {
  std::string_view name;
  std::optional<size_t> index;
};
std::optional<FieldUse> plain_field_of(std::string_view argument);

// The name in "__get_str(name)".
std::optional<std::string_view> string_field_of(std::string_view argument);

// The fields that an argument's value depends on; nothing if it also reads data of varying size.
std::optional<std::vector<std::string_view>> fields_read_by(std::string_view argument);

}  // namespace hotline::tracepoints
