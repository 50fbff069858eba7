#include "text/branches/labels.h"

#include <array>

#include "analysis/branches/tables.h"
#include "base/printable.h"
#include "text/annotation/columns.h"
#include "text/report/labels.h"

namespace hotline::text {

using analysis::Key;

std::string_view branch_key_title(Key key) {
  constexpr auto kTitles = std::to_array<std::pair<Key, std::string_view>>({
      {Key::FromModule, "Source Shared Object"},
      {Key::ToModule, "Target Shared Object"},
      {Key::FromFunction, "Source Symbol"},
      {Key::ToFunction, "Target Symbol"},
      {Key::FromLine, "From Source:Line"},
      {Key::ToLine, "To Source:Line"},
      {Key::FromAddress, "Source Address"},
      {Key::ToAddress, "Target Address"},
      {Key::Mispredicted, "Branch Mispredicted"},
      {Key::Cycles, "Basic Block Cycles"},
      {Key::Aborted, "Transaction abort"},
      {Key::InTransaction, "Branch in transaction"},
  });
  return std::ranges::find(kTitles, key, [](const auto& title) { return title.first; })->second;
}

void put_branch_label(TextBuffer& out, Key key, const Profile& profile,
                      const analysis::ReportRow& row, const LabelStyle& style) {
  const analysis::BranchTraits& branch = *row.branch;
  if (const auto plain = analysis::as_sample_key(key, row)) {
    put_label(out, plain->key, profile, plain->row, style);
  } else if (key == Key::FromAddress || key == Key::ToAddress) {
    const LocationId place = key == Key::FromAddress ? branch.from_address : branch.to_address;
    out.put(privilege_mark(profile.modules[profile.locations[place].module].privilege));
    put_code_place(out, profile, place, style);
  } else if (key == Key::Mispredicted) {
    out.put(!branch.mispredicted ? "N/A" : *branch.mispredicted ? "Y" : "N");
  } else if (key == Key::Cycles) {
    branch.cycles == 0 ? out.put('-') : out.decimal(branch.cycles);
  } else if (key == Key::Aborted) {
    out.put(branch.aborted ? 'A' : '.');
  } else {
    out.put(branch.in_transaction ? 'T' : '.');
  }
}

void put_code_place(TextBuffer& out, const Profile& profile, LocationId location,
                    const LabelStyle& style) {
  const Location& place = profile.locations[location];
  const Function& function = profile.functions[place.function];
  put_function(out, function, style);
  if (function.size == 0) return;
  out.put("+0x");
  out.hex(place.offset - function.start);
}

void put_line_or_place(TextBuffer& out, const Profile& profile, LocationId location,
                       const LabelStyle& style) {
  const SourceFrame frame = analysis::whole_frame(profile, profile.locations[location]);
  if (frame.line == 0) return put_code_place(out, profile, location, style);
  put_printable(out, source_file_name(profile, frame.file, style));
  out.put(':');
  out.decimal(frame.line);
}

TextColumn ipc_column(const Report& report, const analysis::ReportTable& table) {
  const auto cell = [&report, &table](size_t row, TextBuffer& out) {
    const analysis::FunctionFlow& flow = report.flow_of(table.rows[row]);
    if (flow.covered == 0) return out.put("-      -");
    TextBuffer ipc;
    flow.pace.ipc() ? put_ipc(ipc, flow.pace) : ipc.put('-');
    out.left(ipc.view(), 5);
    out.format(" [{:5.1f}%]", 100 * *flow.coverage());
  };
  return {"IPC   [IPC Coverage]", cell, Align::Ragged};
}

void put_history_step(TextBuffer& out, const Profile& profile, const analysis::HistoryStep& step,
                      const LabelStyle& style) {
  const Location& location = profile.locations[step.location];
  if (analysis::whole_frame(profile, location).line != 0) {
    put_function(out, profile.functions[location.function], style);
    out.put(' ');
  }
  put_line_or_place(out, profile, step.location, style);

  const size_t bare = out.size();
  const auto put_figure = [&](std::string_view name, std::optional<double> figure) {
    if (!figure) return;
    out.put(out.size() == bare ? " (" : " ");
    out.put(name);
    out.fixed(*figure, 1);
  };
  if (step.taken.mispredicted != 0) {
    put_figure("predicted:", 100 * (1 - *step.taken.mispredicted_rate()));
    out.put('%');
  }
  put_figure(step.taken.cycles.is_lower_bound() ? "cycles:>" : "cycles:", step.taken.cycles.mean());
  put_figure("iter:", analysis::ratio(step.iterations, step.loops));
  put_figure("avg_cycles:", analysis::ratio(step.loop_cycles, step.timed_iterations));
  if (step.loops != 0 && step.loops < step.samples) {
    out.format(" in {} of {} samples", step.loops, step.samples);
  }
  if (out.size() > bare) out.put(')');
}

}  // namespace hotline::text
