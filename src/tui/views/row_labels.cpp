#include "tui/views/row_labels.h"

#include <fmt/core.h>

#include "base/words.h"

namespace hotline::tui {

using analysis::Key;

bool names_function(Key key) {
  return key == Key::Function || key == Key::FromFunction || key == Key::ToFunction;
}

NamedFunction function_of(const RankedRows& ranking, Key key, uint32_t row) {
  const analysis::ReportRow& shown = ranking.table.rows[row];
  return {&ranking.question.profile(),
          (key == Key::FromFunction ? shown.branch->from : shown.code).function};
}

NamedFunction function_of(const RankedRows& ranking, const Line& line) {
  if (line.kind == Line::Kind::Rest) return {};
  if (line.kind != Line::Kind::Row) {
    return {&line.tree->question.profile(), line.tree->nodes[line.node].function};
  }
  const analysis::BranchTraits* const branch = ranking.table.rows[line.row].branch;
  const bool has_source = branch != nullptr && branch->from.function.valid();
  return function_of(ranking, has_source ? Key::FromFunction : Key::Function, line.row);
}

std::string short_name(const Module& module) {
  return module.name == "[kernel.kallsyms]" ? "[kernel]" : module.name;
}

std::vector<std::string> full_names(const Wording& wording, const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  const std::string_view how = function.kind == FunctionKind::Inlined ? "inlined in" : "in";
  return {wording.name(function), fmt::format("{} {}", how, profile.modules[function.module].path)};
}

std::string label_of(const RankedRows& ranking, Key key, uint32_t row) {
  const Wording& wording = ranking.question.settings->wording;
  const Profile& profile = ranking.question.profile();
  if (names_function(key))
    return wording.name(profile.functions[function_of(ranking, key, row).id]);
  if (key == Key::Module) return short_name(profile.modules[ranking.table.rows[row].code.module]);
  return std::string(trim(wording.label(key, profile, ranking.table.rows[row])));
}

std::vector<std::string> labels_of(const RankedRows& ranking, uint32_t row) {
  const std::vector<Key> keys = ranking.grouping_of(row).keys;
  std::vector<std::string> labels;
  labels.reserve(keys.size());
  for (const Key key : keys) labels.push_back(label_of(ranking, key, row));
  return labels;
}

}  // namespace hotline::tui
