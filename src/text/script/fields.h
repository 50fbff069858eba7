// Which fields `script` prints for each event, from perf's defaults and the -F flags.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "profile/samples.h"

namespace hotline::text {

enum class Field : uint8_t {
  Comm,
  Pid,
  Tid,
  Cpu,
  Time,
  Period,
  Event,
  Trace,
  Addr,
  DataSrc,
  Weight,
  InsLat,
  RetireLat,
  Ip,
  Sym,
  SymOff,
  Dso,
  DsoOff,
  SrcLine,
  BrStack,
  BrStackSym,
  BrStackOff,
};

std::vector<std::string_view> field_names();

class FieldSet {
 public:
  constexpr FieldSet() = default;
  constexpr FieldSet(std::initializer_list<Field> fields) {
    for (const Field field : fields) bits_ |= 1U << static_cast<int>(field);
  }

  bool has(Field field) const { return has_any({field}); }
  bool has_any(FieldSet other) const { return (bits_ & other.bits_) != 0; }
  bool empty() const { return bits_ == 0; }
  FieldSet operator+(FieldSet other) const { return with_bits(bits_ | other.bits_); }
  FieldSet operator-(FieldSet other) const { return with_bits(bits_ & ~other.bits_); }
  FieldSet operator&(FieldSet other) const { return with_bits(bits_ & other.bits_); }
  auto operator<=>(const FieldSet&) const = default;

 private:
  static FieldSet with_bits(uint32_t bits) {
    FieldSet set;
    set.bits_ = bits;
    return set;
  }

  uint32_t bits_ = 0;
};

constexpr FieldSet kBranchFields = {Field::BrStack, Field::BrStackSym, Field::BrStackOff};
constexpr FieldSet kMemoryFields = {Field::DataSrc, Field::Weight, Field::InsLat, Field::RetireLat};

// The kinds of event that a prefix of -F can single out, as in "trace:comm,trace".
enum class EventKind : uint8_t { Hardware, Software, Tracepoint, Raw, Other };

class FieldChoice {
 public:
  // One -F value: "[KIND:]a,b" replaces the fields, and "[KIND:]+a,-b" changes them.
  void add(std::string_view value);

  // Throws if a field that was asked for by name is in none of the events' samples.
  Table<EventId, FieldSet> fields_of(const Table<EventId, Event>& events,
                                     const Table<EventId, EventKind>& kinds) const;

 private:
  struct Edit {
    std::optional<EventKind> kind;
    bool replaces = false;
    FieldSet added;
    FieldSet removed;
  };

  std::vector<Edit> edits_;
};

}  // namespace hotline::text
