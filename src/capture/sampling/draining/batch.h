// What one round of draining found, on its way to the thread that unwinds and writes.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <vector>

#include "base/byte_writer.h"
#include "capture/sampling/setup/channel.h"
#include "notes/notes.h"
#include "perfdata/format.h"

namespace hotline::capture {

// What ends each record that is not a sample, given kCommonFields.
struct RecordSuffix {
  TaskIds task;
  Time time = 0;
  uint32_t cpu = 0;
  uint32_t reserved = 0;
  uint64_t id = 0;
};

inline RecordSuffix suffix_of(perfdata::Record record) {
  return load<RecordSuffix>(record.bytes().last(sizeof(RecordSuffix)).data());
}

inline Time time_of(perfdata::Record record) {
  constexpr size_t kAfterIdIpAndThread = 24;
  if (record.type() != perfdata::RecordType::Sample) return suffix_of(record).time;
  return load<Time>(&record.body()[kAfterIdIpAndThread]);
}

struct Batch {
  struct Entry {
    Time time;
    size_t offset;
    Channel channel;
  };

  ByteWriter records;
  std::vector<Entry> entries;
  // By thread: the address past which a stack need not be copied. Processing a batch leaves its
  // findings here, for the batch that reuses its memory.
  absl::flat_hash_map<int32_t, uint64_t> stack_ends;
  // Every record from before this time is in this batch or an earlier one.
  Time horizon = 0;
  bool ends_waits = false;  // Sampling was switched off, so their ends will not be seen.

  // What gave way because the backlog was long.
  notes::Overload overload;
  std::map<size_t, uint64_t> dropped;  // Records, by event.

  // From a SeriesSource. Such a batch has no records, and no horizon.
  notes::Measured measured;
  std::string warning;

  perfdata::Record record(const Entry& entry) const {
    return perfdata::Record(&records.bytes()[entry.offset]);
  }
  // For a record that was written to `records` at `offset`.
  void enter(Channel channel, size_t offset) {
    entries.push_back({time_of(perfdata::Record(&records.bytes()[offset])), offset, channel});
  }
  void add(Channel channel, perfdata::Record record) {
    entries.push_back({time_of(record), records.size(), channel});
    records.append(record.bytes());
  }
};

}  // namespace hotline::capture
