#include "analysis/short_names.h"

namespace hotline::analysis {
namespace {

// Of what follows the word "operator", up to any arguments; 0 if the word goes on.
size_t operator_length(std::string_view rest) {
  if (rest.starts_with("()")) return 2;
  if (rest.starts_with(' ')) return rest.find_first_of("(<");  // "new", or a conversion.
  // A demangler puts a space between "<" or "<<" and template arguments.
  return rest.starts_with('<') ? rest.find_first_of("( ")
                               : rest.find_first_not_of("+-*/%^&|~!=>,[]");
}

}  // namespace

std::string without_arguments(std::string_view name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)";
  std::string plain;
  int depth = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    const std::string_view rest = name.substr(at);
    if (depth == 0 && (plain == "operator" || plain.ends_with("::operator"))) {
      if (const size_t length = operator_length(rest)) return plain.append(rest.substr(0, length));
    }
    if (depth == 0 && rest.front() == '(' && !rest.starts_with(kAnonymous) &&
        rest.find(")::") == std::string_view::npos) {
      break;
    }
    if (rest.front() == '<') ++depth;
    if (depth == 0) plain += rest.front();
    if (rest.front() == '>' && depth > 0) --depth;
  }
  return plain;
}

bool is_short_for(std::string_view typed, std::string_view name) {
  const auto is_tail_of = [&](std::string_view whole) {
    if (!whole.ends_with(typed)) return false;
    whole.remove_suffix(typed.size());
    return whole.empty() || whole.ends_with("::");
  };
  return is_tail_of(name) || is_tail_of(without_arguments(name));
}

}  // namespace hotline::analysis
