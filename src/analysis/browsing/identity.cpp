#include "analysis/browsing/identity.h"

#include <absl/hash/hash.h>

namespace hotline::analysis {

Identity identity_of(const Profile& profile, FunctionId function) {
  const Function& it = profile.functions[function];
  // A name gains parameters when an overload turns up. The first of an inlined name's symbols
  // stands for them all.
  const bool by_name = it.symbol.empty() || it.kind == FunctionKind::Inlined;
  return absl::HashOf(by_name ? it.name : it.symbol, it.start, profile.modules[it.module].path);
}

Identity identity_of(const Profile& profile, const Grouping& grouping, const ReportRow& row) {
  const auto& [context, code] = std::tie(row.context, row.code);
  Identity identity = absl::HashOf(context.time, context.cpu, code.line);
  const auto add = [&](const auto& part) { identity = absl::HashOf(identity, part); };
  if (grouping.has(Key::Comm)) add(profile.threads[context.thread].name);
  if (grouping.has(Key::Process)) add(profile.threads[context.thread].pid);
  if (grouping.has(Key::Thread)) add(profile.threads[context.thread].tid);
  if (code.file.valid()) add(profile.source_files[code.file]);
  if (code.function.valid()) {
    add(identity_of(profile, code.function));
  } else if (code.module.valid()) {
    add(profile.modules[code.module].name);
  }
  return identity;
}

Identity identity_below(Identity parent, Identity child) { return absl::HashOf(parent, child); }

FunctionId find_function(const Profile& profile, Identity identity) {
  for (const FunctionId id : profile.functions.ids()) {
    if (identity_of(profile, id) == identity) return id;
  }
  return FunctionId::none();
}

}  // namespace hotline::analysis
