#include "analysis/browsing/identity.h"

#include <absl/hash/hash.h>

#include "analysis/branches/tables.h"

namespace hotline::analysis {

Identity identity_of(const Profile& profile, FunctionId function) {
  const Function& it = profile.functions[function];
  // A name gains parameters when an overload turns up. The first of an inlined name's symbols
  // stands for them all.
  const bool by_name = it.symbol.empty() || it.kind == FunctionKind::Inlined;
  return absl::HashOf(by_name ? it.name : it.symbol, it.start, profile.modules[it.module].path);
}

Identity identity_of(const Profile& profile, const Grouping& grouping, const ReportRow& row) {
  const Context& context = row.context;
  Identity identity = absl::HashOf(row.level);
  const auto add = [&](const auto&... parts) { identity = absl::HashOf(identity, parts...); };
  const auto add_code = [&](const Code& code) {
    if (code.file.valid()) add(profile.source_files[code.file], code.line);
    if (code.function.valid()) {
      add(identity_of(profile, code.function));
    } else if (code.module.valid()) {
      add(profile.modules[code.module].name);
    }
  };
  for (const Key key : grouping.keys) {
    if (key == Key::Host || key == Key::Process || key == Key::Thread)
      add(profile.host_of(context.thread));
    if (key == Key::Comm) add(profile.threads[context.thread].name);
    if (key == Key::Process) add(profile.threads[context.thread].pid);
    if (key == Key::Thread) add(profile.threads[context.thread].tid);
    if (key == Key::Cpu) add(context.cpu);
    if (key >= Key::Socket && key <= Key::Node) add(label_of(place_of(key, profile, context.cpu)));
    if (key == Key::Time) add(context.time);
    if (key >= Key::FromAddress) add(rank_by_trait(key, *row.branch));
  }
  add_code(row.code);
  if (row.branch != nullptr) add_code(row.branch->from);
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
