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

// A run of whole records. Its bounds depend on the data alone.
struct Chunk {
  Bytes bytes;
  uint64_t first_sample = 0;  // How many sample records precede it.
  uint64_t sample_count = 0;

  template <typename Visit>
  void for_each_sample(Visit visit) const {
    for (const std::byte* at = bytes.data(); at != bytes.data() + bytes.size();) {
      const Record record(at);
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
