#include "analysis/report/row_order.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "analysis/branches/tables.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

struct Entry {
  uint64_t digit;
  uint32_t index;
};

// Sorts by digit(0, index), then each run of ties by digit(1, index), and so on, for as long as
// goes_on(place, the run's digit). What never differs stays in order of index.
template <typename Digit, typename GoesOn>
void sort_by_digits(std::span<Entry> entries, Digit digit, GoesOn goes_on) {
  constexpr size_t kWorthThreads = size_t{1} << 14;
  const auto less = [](const Entry& a, const Entry& b) {
    return a.digit != b.digit ? a.digit < b.digit : a.index < b.index;
  };
  std::vector<std::pair<std::span<Entry>, size_t>> pending{{entries, 0}};
  while (!pending.empty()) {
    const auto [run, place] = pending.back();
    pending.pop_back();
    for (Entry& entry : run) entry.digit = digit(place, entry.index);
    if (run.size() < kWorthThreads) {
      std::ranges::sort(run, less);
    } else if (!std::ranges::is_sorted(run, less)) {
      parallel_sort(run, less);
    }
    for (size_t begin = 0, end = 0; begin < run.size(); begin = end) {
      while (end < run.size() && run[end].digit == run[begin].digit) ++end;
      if (end - begin > 1 && goes_on(place, run[begin].digit)) {
        pending.emplace_back(run.subspan(begin, end - begin), place + 1);
      }
    }
  }
}

std::vector<Entry> in_order(size_t count) {
  std::vector<Entry> entries(count);
  for (uint32_t i = 0; i < count; ++i) entries[i].index = i;
  return entries;
}

enum class Ties : uint8_t { Equal, ById };

template <typename Row, typename Name = std::identity>
std::vector<uint32_t> rank_names(const std::vector<Row>& table, Ties ties, Name name = {}) {
  const auto name_of = [&](uint32_t i) -> std::string_view { return std::invoke(name, table[i]); };
  const auto eight_bytes = [&](size_t place, uint32_t index) {
    const std::string_view text = name_of(index);
    uint64_t bytes = 0;
    text.copy(reinterpret_cast<char*>(&bytes), sizeof bytes, std::min(place * 8, text.size()));
    return __builtin_bswap64(bytes);
  };
  std::vector<Entry> entries = in_order(table.size());
  sort_by_digits(entries, eight_bytes, [](size_t, uint64_t bytes) { return (bytes & 0xff) != 0; });
  std::vector<uint32_t> ranks(table.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    const uint32_t index = entries[i].index;
    const bool repeats =
        ties == Ties::Equal && i > 0 && name_of(index) == name_of(entries[i - 1].index);
    ranks[index] = repeats ? ranks[entries[i - 1].index] : i;
  }
  return ranks;
}

// By CPU number. Those whose place is unknown come last.
std::vector<uint32_t> rank_places(Key key, const Profile& profile) {
  std::map<AggregateId, std::vector<uint32_t>> cpus_by_place;
  std::vector<uint32_t> ranks(profile.origin.cpus.size(), UINT32_MAX);
  for (uint32_t cpu = 0; cpu < ranks.size(); ++cpu)
    cpus_by_place[place_of(key, profile, cpu)].push_back(cpu);
  cpus_by_place.erase(place_of(key, profile, kUnknownCpu));
  for (uint32_t rank = 0; const auto& [place, cpus] : cpus_by_place) {
    for (const uint32_t cpu : cpus) ranks[cpu] = rank;
    ++rank;
  }
  return ranks;
}

uint64_t pair_of(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }

}  // namespace

RowOrder::RowOrder(const Profile& profile, const ReportQuery& query)
    : profile_(profile), query_(query) {
  const Grouping& grouping = query.grouping;
  if (grouping.has(Key::Host)) hosts_ = rank_names(profile.threads, Ties::Equal, &Thread::host);
  if (grouping.has(Key::Comm)) comms_ = rank_names(profile.threads, Ties::Equal, &Thread::name);
  for (const Key key : {Key::Socket, Key::Die, Key::Core, Key::Node}) {
    if (grouping.has(key)) places_[key] = rank_places(key, profile);
  }
  if (asks_about(grouping, Key::Module)) {
    modules_ = rank_names(profile.modules, Ties::Equal, &Module::name);
  }
  if (asks_about(grouping, Key::Function) || asks_about(grouping, Key::SourceLine)) {
    functions_ = rank_names(profile.functions, Ties::ById, &Function::name);
  }
  if (grouping.needs_source() || asks_about(grouping, Key::SourceLine)) {
    files_ = rank_names(profile.source_files, Ties::ById);
  }
}

uint64_t RowOrder::rank(Key key, const ReportRow& row) const {
  const Context& context = row.context;
  const Code& code = row.code;
  const auto file = [&] { return code.file.valid() ? files_[code.file.value] : INT32_MAX; };
  switch (key) {
    case Key::Event:
      return context.event.value;
    case Key::Host:
      return hosts_[context.thread.value];
    case Key::Comm:
      return comms_[context.thread.value];
    case Key::Process:
      return static_cast<uint32_t>(profile_.threads[context.thread].pid);
    case Key::Thread:
      return pair_of(profile_.threads[context.thread].tid, profile_.threads[context.thread].pid);
    case Key::Cpu:
      return context.cpu;
    case Key::Socket:
    case Key::Die:
    case Key::Core:
    case Key::Node: {
      const std::vector<uint32_t>& ranks = places_.at(key);
      return context.cpu < ranks.size() ? ranks[context.cpu] : UINT32_MAX;
    }
    case Key::Time:
      return context.time;
    case Key::Module:
      return modules_[code.module.value];
    case Key::Function:
      return functions_[code.function.value];
    case Key::SourceFile:
      return file();
    case Key::SourceLine:
      break;
    default:
      const std::optional<SampleKey> plain = as_sample_key(key, row);
      return plain ? rank(plain->key, plain->row) : rank_by_trait(key, *row.branch);
  }
  return code.line != 0 ? pair_of(file() * 2, code.line)
                        : pair_of(file() * 2 + 1, functions_[code.function.value]);
}

void RowOrder::sort(std::span<ReportRow> rows, const ReportTable& table) const {
  std::vector<std::function<uint64_t(const ReportRow&)>> digits;
  std::vector<Field> fields = query_.order;
  fields.insert(fields.end(), query_.grouping.keys.begin(), query_.grouping.keys.end());
  for (const Field& field : fields) {
    if (const Key* key = std::get_if<Key>(&field)) {
      digits.emplace_back([this, key](const ReportRow& row) { return rank(*key, row); });
      continue;
    }
    const Measure measure = std::get<Measure>(field);
    for (size_t event = 0; event < table.events.size(); ++event) {
      digits.emplace_back([&table, measure, event](const ReportRow& row) {
        return ~amount(table.costs_of(row)[event], measure);
      });
    }
    if (measure == Measure::TotalShare && query_.callers_first) {
      digits.emplace_back([](const ReportRow& row) { return ~row.height; });
    }
  }
  std::vector<Entry> entries = in_order(rows.size());
  sort_by_digits(
      entries, [&](size_t place, uint32_t row) { return digits[place](rows[row]); },
      [&](size_t place, uint64_t) { return place + 1 < digits.size(); });

  const std::vector<ReportRow> unsorted(rows.begin(), rows.end());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = unsorted[entries[i].index];
}

}  // namespace hotline::analysis
