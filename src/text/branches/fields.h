// The parts of a report that come from branch records, as fields of JSON and CSV. Each function
// calls field(name, value); what is unknown is an empty optional.
#pragma once

#include <string>

#include "analysis/branches/tables.h"
#include "text/branches/labels.h"
#include "text/report/labels.h"
#include "text/report/report.h"

namespace hotline::text {

// Gives the fields of a key about one end of a branch the names "dso_from", "line_to" and so on.
template <typename Field>
void branch_end_fields(analysis::Key key, const Report& report, const analysis::ReportRow& row,
                       Field field) {
  using analysis::Key;
  const Profile& profile = report.profile;
  const bool is_source = key == Key::FromModule || key == Key::FromFunction ||
                         key == Key::FromLine || key == Key::FromAddress;
  const auto named = [&](std::string name) { return name.append(is_source ? "_from" : "_to"); };
  const analysis::Code& code = is_source ? row.branch->from : row.code;
  if (key == Key::FromModule || key == Key::ToModule) {
    field(named("dso"), std::string_view(profile.modules[code.module].name));
  } else if (key == Key::FromFunction || key == Key::ToFunction) {
    field(named("symbol"), function_name(profile.functions[code.function], report.style.labels));
  } else if (key == Key::FromLine || key == Key::ToLine) {
    std::optional<std::string_view> file;
    if (code.file.valid()) file = profile.source_files[code.file];
    field(named("srcfile"), file);
    field(named("line"), code.line == 0 ? std::nullopt : std::optional(code.line));
  } else {
    TextBuffer place;
    put_code_place(place, profile, is_source ? row.branch->from_address : row.branch->to_address,
                   report.style.labels);
    field(named("addr"), place.view());
  }
}

template <typename Field>
void branch_key_fields(analysis::Key key, const Report& report, const analysis::ReportRow& row,
                       Field field) {
  using analysis::Key;
  const analysis::BranchTraits& branch = *row.branch;
  if (key == Key::Mispredicted) {
    field("mispredict", branch.mispredicted);
  } else if (key == Key::Cycles) {
    field("cycles", branch.cycles == 0 ? std::nullopt : std::optional(branch.cycles));
  } else if (key == Key::Aborted) {
    field("abort", branch.aborted);
  } else if (key == Key::InTransaction) {
    field("in_tx", branch.in_transaction);
  } else {
    branch_end_fields(key, report, row, field);
  }
}

template <typename Field>
void ipc_fields(const analysis::FunctionFlow& flow, Field field) {
  field("ipc", flow.pace.ipc());
  field("coverage", flow.coverage());
}

}  // namespace hotline::text
