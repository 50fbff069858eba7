#include "analysis/codes.h"

#include <string_view>

namespace hotline::analysis {
namespace {

// Modules of one name share a row, as nothing in a report would tell them apart.
Table<ModuleId, ModuleId> first_modules_by_name(const Profile& profile) {
  Table<ModuleId, ModuleId> first;
  absl::flat_hash_map<std::string_view, ModuleId> by_name;
  for (const ModuleId id : profile.modules.ids()) {
    first.add(by_name.try_emplace(profile.modules[id].name, id).first->second);
  }
  return first;
}

}  // namespace

Codes::Codes(const Profile& profile, const Grouping& grouping, StackView view)
    : is_by_function_(grouping.has(Key::Function) && !grouping.needs_source()),
      whole_(number_frames(profile, grouping, {.inlines = false, .max_depth = view.max_depth})) {
  if (view.inlines && !profile.source_frames.empty()) {
    expanded_ = number_frames(profile, grouping, view);
  }
}

Frames Codes::number_frames(const Profile& profile, const Grouping& grouping, StackView view) {
  const bool by_function = grouping.has(Key::Function);
  const bool by_module = grouping.has(Key::Module);
  const bool by_line = grouping.has(Key::SourceLine);
  const bool by_file = grouping.needs_source();
  const auto modules = first_modules_by_name(profile);

  if (is_by_function_) {
    for (const FunctionId id : profile.functions.ids() | std::views::drop(codes_.size())) {
      codes_.push_back({modules[profile.functions[id].module], id});
    }
    return {profile, view};
  }

  const auto intern = [&](const SourceFrame& frame) {
    Code code;
    if (by_function || by_module) code.module = modules[profile.functions[frame.function].module];
    if (by_function || (by_line && frame.line == 0)) code.function = frame.function;
    if (by_file) code.file = frame.file;
    if (by_line) code.line = frame.line;
    const auto [entry, is_new] = numbers_.try_emplace(code, codes_.size());
    if (is_new) codes_.push_back(code);
    return entry->second;
  };
  if (by_file) return {profile, view, intern};

  // The function alone decides, so it is hashed once rather than for each of its locations.
  constexpr uint32_t kUnseen = UINT32_MAX;
  Table<FunctionId, uint32_t> known(profile.functions.size(), kUnseen);

  return {profile, view, [&](const SourceFrame& frame) {
            uint32_t& number = known[frame.function];
            if (number == kUnseen) number = intern(frame);
            return number;
          }};
}

}  // namespace hotline::analysis
