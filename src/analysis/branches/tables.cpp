#include "analysis/branches/tables.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <map>

#include "analysis/branches/stacks.h"
#include "analysis/codes.h"
#include "analysis/event_sets.h"
#include "analysis/report/row_order.h"

namespace hotline::analysis {
namespace {

struct EndKeys {
  Key sample;
  Key from;
  Key to;
};
constexpr auto kEndKeys = std::to_array<EndKeys>({
    {Key::Module, Key::FromModule, Key::ToModule},
    {Key::Function, Key::FromFunction, Key::ToFunction},
    {Key::SourceLine, Key::FromLine, Key::ToLine},
});

// Numbers the places at one end of a branch, so that those of one row have one number.
class End {
 public:
  static constexpr uint32_t kNull = UINT32_MAX;

  End(const Profile& profile, const Grouping& grouping, bool is_source)
      : codes_(profile, own_keys(grouping, is_source), {.inlines = false}),
        by_address_(grouping.has(is_source ? Key::FromAddress : Key::ToAddress)) {
    numbers_.reserve(profile.locations.size());
    for (const LocationId id : profile.locations.ids()) {
      const bool is_null = is_source && is_null_address(profile, profile.locations[id]);
      numbers_.add(is_null ? kNull : by_address_ ? id.value : codes_.of_sample(id));
    }
  }

  uint32_t number(LocationId location) const { return numbers_[location]; }
  LocationId address(uint32_t number) const {
    return by_address_ ? LocationId{number} : LocationId::none();
  }
  const Code& code(uint32_t number) const {
    return codes_[by_address_ ? codes_.of_sample({number}) : number];
  }

 private:
  static Grouping own_keys(const Grouping& grouping, bool is_source) {
    Grouping own = is_source ? Grouping() : grouping;
    for (const EndKeys& keys : kEndKeys) {
      if (grouping.has(is_source ? keys.from : keys.to)) own.keys.push_back(keys.sample);
    }
    return own;
  }

  Codes codes_;
  bool by_address_;
  Table<LocationId, uint32_t> numbers_;
};

// An entry's own fields in one word, from which a mask takes those that no key asks for.
constexpr uint32_t kCycleBits = 0xffff;
constexpr uint32_t kMispredictedBit = 1 << 16;
constexpr uint32_t kPredictedBit = 1 << 17;
constexpr uint32_t kAbortedBit = 1 << 18;
constexpr uint32_t kInTransactionBit = 1 << 19;

uint32_t bits_of(const Branch& entry) {
  return entry.cycles | (entry.mispredicted ? kMispredictedBit : 0) |
         (entry.predicted && !entry.mispredicted ? kPredictedBit : 0) |
         (entry.aborted ? kAbortedBit : 0) | (entry.in_transaction ? kInTransactionBit : 0);
}

uint32_t mask_of(const Grouping& grouping) {
  return (grouping.has(Key::Cycles) ? kCycleBits : 0) |
         (grouping.has(Key::Mispredicted) ? kMispredictedBit | kPredictedBit : 0) |
         (grouping.has(Key::Aborted) ? kAbortedBit : 0) |
         (grouping.has(Key::InTransaction) ? kInTransactionBit : 0);
}

class EntryCounter {
 public:
  EntryCounter(const Selection& selection, const ReportQuery& query)
      : selection_(selection),
        query_(query),
        from_(selection.profile(), query.grouping, true),
        to_(selection.profile(), query.grouping, false) {}

  // By event. If `only` is one, all count as that.
  Table<EventId, ReportTable> count(EventId only = EventId::none()) {
    const Profile& profile = selection_.profile();
    const Grouping grouping = query_.grouping.with(Key::Event);
    const Contexts contexts(profile, grouping);
    const uint32_t mask = mask_of(grouping);
    const auto is_counted = [&](size_t row) {
      return query_.is_relative ? selection_.contains(row) : selection_.in_scope(row);
    };
    for_each_branch_stack(profile, is_counted, [&](const BranchStack& stack) {
      Context context = contexts.of(stack.row);
      if (only.valid()) context.event = only;
      Sums& sums = partial_.local()[context];
      const bool is_shown = selection_.contains(stack.row);
      ++sums.whole.samples;
      for (const Branch& entry : stack.entries) {
        const uint64_t from = from_.number(entry.from);
        if (from == End::kNull) continue;
        ++sums.whole.period;
        if (is_shown) ++sums.entries[{from << 32 | to_.number(entry.to), bits_of(entry) & mask}];
      }
    });
    return join();
  }

 private:
  using EntryKey = std::pair<uint64_t, uint32_t>;  // Both ends, and the entry's own fields.
  struct Sums {
    Weight whole;
    absl::flat_hash_map<EntryKey, uint64_t> entries;
  };

  Table<EventId, ReportTable> join() {
    std::map<Context, Sums> joined;
    for (auto* part : partial_.all()) {
      for (auto& [context, sums] : *part) {
        const auto [known, is_new] = joined.try_emplace(context);
        known->second.whole += sums.whole;
        if (is_new) std::swap(known->second.entries, sums.entries);
        for (const auto& [key, count] : sums.entries) known->second.entries[key] += count;
      }
    }
    Table<EventId, ReportTable> tables(selection_.profile().events.size());
    for (const auto& [context, sums] : joined) {
      ReportTable& table = tables[context.event];
      if (table.events.empty()) table.events.push_back({context.event});
      table.events[0].whole += sums.whole;
      for (const auto& [key, count] : sums.entries) add_row(table, context, key, count);
    }
    return tables;
  }

  void add_row(ReportTable& table, const Context& context, EntryKey key, uint64_t count) const {
    const auto from = static_cast<uint32_t>(key.first >> 32);
    const auto to = static_cast<uint32_t>(key.first);
    const auto has = [&](uint32_t bit) { return (key.second & bit) != 0; };
    BranchTraits traits{.from = from_.code(from),
                        .from_address = from_.address(from),
                        .to_address = to_.address(to),
                        .cycles = static_cast<uint16_t>(key.second),
                        .aborted = has(kAbortedBit),
                        .in_transaction = has(kInTransactionBit)};
    if (has(kMispredictedBit | kPredictedBit)) traits.mispredicted = has(kMispredictedBit);
    const Profile& profile = selection_.profile();
    const Code& named = to_.code(to).function.valid() ? to_.code(to) : traits.from;
    if (is_hidden(profile, query_, named)) return;
    if (!table.branches) table.branches = std::make_unique<std::deque<BranchTraits>>();
    table.rows.push_back({.context = context,
                          .code = to_.code(to),
                          .first_cost = static_cast<uint32_t>(table.costs.size()),
                          .branch = &table.branches->emplace_back(traits)});
    table.costs.push_back({{count, count}, {count, count}});
  }

  const Selection& selection_;
  const ReportQuery& query_;
  End from_;
  End to_;
  PerWorker<absl::flat_hash_map<Context, Sums>> partial_;
};

}  // namespace

std::vector<ReportTable> branch_tables(const Selection& selection, const ReportQuery& query) {
  Table<EventId, ReportTable> by_event = EntryCounter(selection, query).count();
  const RowOrder order(selection.profile(), query);
  std::vector<ReportTable> tables;
  for (const EventSet& set : event_sets(selection)) {
    for (const EventId event : set.events) {
      if (by_event[event].events.empty()) continue;
      arrange_rows(tables.emplace_back(std::move(by_event[event])), order, query);
    }
  }
  return tables;
}

ReportTable count_branches(const Selection& selection, const ReportQuery& query, EventId event) {
  ReportTable table = std::move(EntryCounter(selection, query).count(event)[event]);
  if (table.events.empty()) table.events.push_back({event});
  return table;
}

std::optional<SampleKey> as_sample_key(Key key, const ReportRow& row) {
  for (const EndKeys& keys : kEndKeys) {
    if (key == keys.to) return SampleKey{keys.sample, row};
    if (key == keys.from) return SampleKey{keys.sample, {row.context, row.branch->from}};
  }
  return std::nullopt;
}

bool asks_about(const Grouping& grouping, Key sample_key) {
  const auto keys = std::ranges::find(kEndKeys, sample_key, &EndKeys::sample);
  return grouping.has(sample_key) ||
         (keys != kEndKeys.end() && (grouping.has(keys->from) || grouping.has(keys->to)));
}

uint64_t rank_by_trait(Key key, const BranchTraits& traits) {
  if (key == Key::FromAddress) return traits.from_address.value;
  if (key == Key::ToAddress) return traits.to_address.value;
  if (key == Key::Mispredicted) return traits.mispredicted ? uint64_t{*traits.mispredicted} : 2;
  if (key == Key::Cycles) return traits.cycles;
  return key == Key::Aborted ? traits.aborted : traits.in_transaction;
}

FunctionId ipc_function(const Grouping& grouping, const ReportRow& row) {
  const bool names_target = grouping.has(Key::Function) || grouping.has(Key::ToFunction);
  return names_target ? row.code.function : row.branch->from.function;
}

}  // namespace hotline::analysis
