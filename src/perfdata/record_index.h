// One walk over the record headers, which lets all later work run in parallel: it cuts the records
// into chunks, and copies the few that are not samples. Samples stay in the file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/input_file.h"
#include "base/progress.h"
#include "perfdata/format.h"

namespace hotline::perfdata {

constexpr size_t kLargestRecordSize = UINT16_MAX;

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

// A run of whole records that ends with a sample. Its bounds depend on the data alone.
struct Chunk {
  InputFile file;
  Section place{};
  uint64_t first_sample = 0;  // How many sample records precede it.
  uint64_t sample_count = 0;

  // A record is valid only during its visit. The sizes are checked again, because another program
  // may have rewritten the file.
  template <typename Visit>
  void for_each_sample(Visit visit) const {
    const FileBytes view = file.view(place.offset, place.size);
    Bytes rest = view.bytes();
    for (uint64_t left = sample_count; left > 0;) {
      const Record record(rest.data());
      if (!record.fits(rest.size())) [[unlikely]]
        file.fail_changed();
      prefetch_after(record);
      rest = rest.subspan(record.size());
      if (record.type() == RecordType::Sample) [[likely]] {
        visit(record);
        --left;
      } else {
        rest = rest.subspan(std::min<uint64_t>(record.trailer_size(), rest.size()));
      }
    }
  }
};

// Tracepoint formats follow their record here as in the file. Hardware traces do not, and of a
// compressed record only the header is kept.
struct OtherRecord {
  Record record;
  uint64_t samples_before = 0;
};

// Why a walk ended before its bytes did.
struct Break {
  uint64_t offset = 0;  // In the file.
  bool is_cut = false;  // The last record lacks its end. Otherwise the bytes are not a record.
};

struct Indexed {
  std::optional<Break> stop;
  std::vector<Section> compressed_records;
};

class RecordIndex {
 public:
  std::vector<Chunk> chunks;
  std::vector<OtherRecord> others;
  uint64_t sample_count = 0;

  // Appends every whole record in that part of the file.
  Indexed add(const InputFile& file, Section records, Progress& progress);

  std::map<RecordType, uint64_t> count_by_type() const;

 private:
  std::vector<Column<std::byte>> copies_;  // What `others` point into.
};

}  // namespace hotline::perfdata
