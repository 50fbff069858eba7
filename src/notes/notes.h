// What hotline adds to a perf.data: names, series, and facts about the recording itself. A note
// rides in a record of the retired type EVENT_TYPE, which other readers know and skip, so it can be
// written while recording. docs/file-format.md is the specification.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_writer.h"
#include "perfdata/record_index.h"
#include "profile/profile.h"

namespace hotline::notes {

// Changes only if existing notes change their meaning. New kinds need no new version.
constexpr uint16_t kVersion = 1;

enum class EventRole : uint8_t {
  Plain,
  Unwound,  // The recorder made its callchains, and marked those that are cut.
  Waiting,  // Likewise. A sample's time is the end of a wait, and its period the length.
};

// The samples that an overloaded recorder simplified.
struct Overload {
  uint64_t shortened_stacks = 0;
  uint64_t dropped_stacks = 0;
};

// Readings and spans since the last ones. A series goes on where all its other fields are equal.
struct Measured {
  std::vector<Series> series;
  std::vector<Span> spans;
};

struct Notes {
  std::vector<EventRole> roles;  // By event; empty if another program made the recording.
  // Only path, build id, inode and recorded_symbols are set. A module may come many times.
  std::vector<Module> named_modules;
  Measured measured;
  Overload overload;
  std::vector<std::string> warnings;
  bool is_finished = false;

  EventRole role_of(size_t event) const {
    return event < roles.size() ? roles[event] : EventRole::Plain;
  }
};

// Each appends one record or more.
void write_roles(ByteWriter& out, std::span<const EventRole> roles);
void write_symbols(ByteWriter& out, const Module& module, std::span<const RecordedSymbol> symbols);
void write_measured(ByteWriter& out, const Measured& measured);
void write_overload(ByteWriter& out, const Overload& overload);
void write_warning(ByteWriter& out, std::string_view warning);
void write_finished(ByteWriter& out);

// Notes that are damaged, or of a later version, become a warning.
Notes read_notes(std::span<const perfdata::OtherRecord> records);

}  // namespace hotline::notes
