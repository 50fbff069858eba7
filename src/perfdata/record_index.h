// One walk over the record headers, which lets all later work run in parallel: it cuts the records
// into chunks, and notes the few that are not samples.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "perfdata/format.h"

namespace hotline::perfdata {

// A walk waits for memory at each header, unless the bytes ahead of it are already on their way.
// Unless it is inlined, g++ finds that this has no effect and drops the call.
[[gnu::always_inline]] inline void prefetch_after(Record record) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kDistance = 4096;
  constexpr size_t kLongRecord = 1024;  // Most of what such records hold is never read.
  const Bytes bytes = record.bytes();
  if (bytes.size() > kLongRecord) return;
  for (size_t at = 0; at < bytes.size(); at += kCacheLine) {
    __builtin_prefetch(bytes.data() + kDistance + at);
  }
}

// A run of whole records. Its bounds depend on the data alone.
struct Chunk {
  Bytes bytes;
  uint64_t first_sample = 0;  // How many sample records precede it.
  uint64_t sample_count = 0;

  template <typename Visit>
  void for_each_sample(Visit visit) const {
    for (const std::byte* at = bytes.data(); at != bytes.data() + bytes.size();) {
      const Record record(at);
      prefetch_after(record);
      at += record.size();
      if (record.type() == RecordType::Sample) [[likely]] {
        visit(record);
      } else {
        at += record.trailer_size();
      }
    }
  }
};

struct OtherRecord {
  Record record;
  uint64_t samples_before = 0;
};

// Why a walk ended before its bytes did.
struct Break {
  size_t offset = 0;
  bool is_cut = false;  // The last record lacks its end. Otherwise the bytes are not a record.
};

struct RecordIndex {
  std::vector<Chunk> chunks;  // Those that hold samples.
  std::vector<OtherRecord> others;
  uint64_t sample_count = 0;

  // Appends every whole record of `records`.
  std::optional<Break> add(Bytes records, Progress& progress);

  std::map<RecordType, uint64_t> count_by_type() const;
};

}  // namespace hotline::perfdata
