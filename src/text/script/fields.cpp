#include "text/script/fields.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/words.h"

namespace hotline::text {
namespace {

// In the order of the enumerators.
constexpr std::array<std::string_view, 22> kFieldNames = {
    "comm", "pid",      "tid",     "cpu",     "time",       "period",    "event", "trace",
    "addr", "data_src", "weight",  "ins_lat", "retire_lat", "ip",        "sym",   "symoff",
    "dso",  "dsoff",    "srcline", "brstack", "brstacksym", "brstackoff"};
constexpr std::array<std::string_view, 4> kKindNames = {"hw", "sw", "trace", "raw"};

Field field_named(std::string_view name) {
  const auto* const found = std::ranges::find(kFieldNames, name);
  if (found != kFieldNames.end()) return static_cast<Field>(found - kFieldNames.begin());
  const std::string nearest = suggest_nearest(name, kFieldNames);
  fail_usage("hotline has no field '{}'{}", name,
             nearest.empty() ? fmt::format("; it has {}", fmt::join(kFieldNames, ", ")) : nearest);
}

EventKind kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) {
    fail_usage("'{}' is not a kind of event: {}", name, fmt::join(kKindNames, ", "));
  }
  return static_cast<EventKind>(found - kKindNames.begin());
}

FieldSet default_fields(const Event& event, EventKind kind) {
  using enum Field;
  const FieldSet start = {Comm, Tid, Cpu, Time, Event};
  const FieldSet code = {Ip, Sym, SymOff, Dso};
  if (kind == EventKind::Tracepoint)
    return start + FieldSet{Trace} + (event.has_stacks ? code : FieldSet());
  const FieldSet data = kind == EventKind::Raw ? FieldSet{Addr} + kMemoryFields : FieldSet();
  return start + FieldSet{Period} + data + code;
}

FieldSet unrecorded_fields(const Event& event) {
  FieldSet missing;
  const auto unless = [&](bool recorded, FieldSet fields) {
    if (!recorded) missing = missing + fields;
  };
  unless(event.has_thread, {Field::Pid, Field::Tid});
  unless(event.has_cpu, {Field::Cpu});
  unless(event.has_time, {Field::Time});
  unless(event.has_period, {Field::Period});
  unless(event.has_ip, {Field::Ip});
  unless(event.has_data_address, {Field::Addr});
  unless(event.has_data_source, {Field::DataSrc});
  unless(event.has_weight, {Field::Weight});
  unless(event.has_latencies, {Field::InsLat, Field::RetireLat});
  unless(event.tracepoint.has_value(), {Field::Trace});
  unless(event.branches != BranchFilter::None, kBranchFields);
  return missing;
}

}  // namespace

std::vector<std::string_view> field_names() { return {kFieldNames.begin(), kFieldNames.end()}; }

void FieldChoice::add(std::string_view value) {
  Edit edit;
  if (const size_t colon = value.find(':'); colon != std::string_view::npos) {
    edit.kind = kind_named(value.substr(0, colon));
    value.remove_prefix(colon + 1);
  }
  const std::vector<std::string_view> words = split_words(value, ",");
  const auto is_change = [](std::string_view word) { return word[0] == '+' || word[0] == '-'; };
  edit.replaces = words.empty() || !is_change(words[0]);
  for (const std::string_view word : words) {
    if (is_change(word) == edit.replaces) fail_usage("give every field a + or -, or none of them");
    FieldSet& set = word[0] == '-' ? edit.removed : edit.added;
    set = set + FieldSet{field_named(word.substr(edit.replaces ? 0 : 1))};
  }
  if (words.empty() && !edit.kind) fail_usage("it needs at least one field");
  edits_.push_back(edit);
}

Table<EventId, FieldSet> FieldChoice::fields_of(const Table<EventId, Event>& events,
                                                const Table<EventId, EventKind>& kinds) const {
  Table<EventId, FieldSet> all;
  FieldSet asked;
  FieldSet shown;
  for (const EventId id : events.ids()) {
    FieldSet fields = default_fields(events[id], kinds[id]);
    FieldSet named;
    for (const Edit& edit : edits_) {
      if (edit.kind && edit.kind != kinds[id]) continue;
      fields = (edit.replaces ? FieldSet() : fields) + edit.added - edit.removed;
      named = named + edit.added;
    }
    asked = asked + (named & fields);
    shown = shown + all[all.add(fields - unrecorded_fields(events[id]))];
  }
  // Scripts pass one list for any recording, and perf lets these through too.
  const FieldSet missing = asked - shown - kBranchFields - FieldSet{Field::Trace};
  for (size_t i = 0; i < kFieldNames.size(); ++i) {
    if (missing.has(static_cast<Field>(i))) {
      // In perf's words, because BOLT asks every recording for `addr` and carries on if it sees
      // them.
      const std::string name(kFieldNames[i]);
      fail("Samples for '{}' event do not have {} attribute set. Cannot print '{}' field.",
           events.front().name, absl::AsciiStrToUpper(name), name);
    }
  }
  return all;
}

}  // namespace hotline::text
