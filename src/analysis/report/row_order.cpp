#include "analysis/report/row_order.h"

#include <tuple>

#include "base/parallel.h"

namespace hotline::analysis {
namespace {

// Orders rows of `table` by a field, and those that have none last.
template <typename Id, typename Row, typename Name = std::identity>
std::strong_ordering by_name(const Table<Id, Row>& table, Id a, Id b, Name name = {}) {
  if (a == b || !a.valid() || !b.valid()) return a <=> b;
  return std::invoke(name, table[a]) <=> std::invoke(name, table[b]);
}

std::strong_ordering by_function(const Profile& profile, FunctionId a, FunctionId b) {
  const auto order = by_name(profile.functions, a, b, &Function::name);
  return order != 0 ? order : a <=> b;
}

std::strong_ordering largest_first(Measure measure, const ReportTable& table, const ReportRow& a,
                                   const ReportRow& b) {
  for (size_t event = 0; event < table.events.size(); ++event) {
    const auto order = amount(table.costs[b.first_cost + event], measure) <=>
                       amount(table.costs[a.first_cost + event], measure);
    if (order != 0) return order;
  }
  return std::strong_ordering::equal;
}

}  // namespace

std::strong_ordering compare_by(Key key, const Profile& profile, const ReportRow& a,
                                const ReportRow& b) {
  const Context& x = a.context;
  const Context& y = b.context;
  switch (key) {
    case Key::Event:
      return x.event <=> y.event;
    case Key::Comm:
      return by_name(profile.threads, x.thread, y.thread, &Thread::name);
    case Key::Process:
      return by_name(profile.threads, x.thread, y.thread, &Thread::pid);
    case Key::Thread:
      return by_name(profile.threads, x.thread, y.thread,
                     [](const Thread& thread) { return std::pair(thread.tid, thread.pid); });
    case Key::Cpu:
      return x.cpu <=> y.cpu;
    case Key::Socket:
      return socket_of(profile, x.cpu) <=> socket_of(profile, y.cpu);
    case Key::Time:
      return x.time <=> y.time;
    case Key::Module:
      return by_name(profile.modules, a.code.module, b.code.module, &Module::name);
    case Key::Function:
      return by_function(profile, a.code.function, b.code.function);
    case Key::SourceFile:
    case Key::SourceLine:
      break;
  }
  const auto order = by_name(profile.source_files, a.code.file, b.code.file);
  if (order != 0 || key == Key::SourceFile) return order;
  if (a.code.line != 0 || b.code.line != 0) return a.code.line <=> b.code.line;
  return by_function(profile, a.code.function, b.code.function);
}

void sort_rows(std::span<ReportRow> rows, const Profile& profile, const ReportQuery& query,
               const ReportTable& table) {
  std::vector<Field> fields = query.order;
  // Without totals the two shares are equal, and one comparison will do.
  if (!query.totals) std::ranges::replace(fields, Field(Measure::TotalShare), Measure::SelfShare);
  fields.erase(std::ranges::unique(fields).begin(), fields.end());
  fields.insert(fields.end(), query.grouping.keys.begin(), query.grouping.keys.end());

  parallel_sort(rows, [&](const ReportRow& a, const ReportRow& b) {
    for (const Field& field : fields) {
      const Measure* const measure = std::get_if<Measure>(&field);
      auto order = measure != nullptr ? largest_first(*measure, table, a, b)
                                      : compare_by(std::get<Key>(field), profile, a, b);
      if (order == 0 && query.callers_first && field == Field(Measure::TotalShare)) {
        order = b.height <=> a.height;
      }
      if (order != 0) return order < 0;
    }
    return false;
  });
}

}  // namespace hotline::analysis
