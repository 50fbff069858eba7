// Each header says where the next one is, so a walk is serial by nature. To share it out, each
// piece of the data guesses where its first record starts and walks from there. A serial pass then
// keeps a piece only if the piece before it ended exactly at that guess, and walks it again if not.
// A wrong guess costs time, and never changes the result.
#include "perfdata/record_index.h"

#include <algorithm>

#include "base/parallel.h"

namespace hotline::perfdata {
namespace {

constexpr size_t kAlignment = 8;
constexpr size_t kLargestRecord = UINT16_MAX;

struct Walk {
  size_t begin = SIZE_MAX;
  size_t end = 0;
  uint64_t sample_count = 0;
  std::vector<OtherRecord> others;
  std::optional<Break> stop;
};

// Enough pieces to keep many threads busy, yet large enough for samples to share their stacks.
size_t piece_size(size_t total) {
  return std::clamp(std::bit_floor(total / 128), size_t{128} << 10, size_t{4} << 20);
}

// Covers the records that start in [begin, limit).
Walk walk(Bytes records, size_t begin, size_t limit) {
  Walk result{.begin = begin};
  size_t at = begin;
  uint64_t samples = 0;
  while (at < limit) {
    const size_t room = records.size() - at;
    const Record record(&records[at]);
    if (room < sizeof(RecordHeader) || record.size() < sizeof(RecordHeader) ||
        record.size() > room) {
      const bool is_cut = room < sizeof(RecordHeader) || record.size() > room;
      result.stop = {at, is_cut};
      break;
    }
    if (record.type() == RecordType::Sample) [[likely]] {
      prefetch_after(record);
      ++samples;
    } else if (record.trailer_size() > room - record.size()) {
      result.stop = {at, true};
      break;
    } else {
      result.others.push_back({record, samples});
      at += record.trailer_size();
    }
    at += record.size();
  }
  result.end = at;
  result.sample_count = samples;
  return result;
}

bool looks_like_records(Bytes records, size_t at) {
  constexpr int kRecordsInARow = 6;
  for (int seen = 0; seen < kRecordsInARow; ++seen) {
    if (at + sizeof(RecordHeader) > records.size()) return at == records.size();
    const Record record(&records[at]);
    if (!is_known(record.type()) || record.size() == 0 || record.size() % kAlignment != 0) {
      return false;
    }
    at += record.size();
  }
  return true;
}

Walk guess_and_walk(Bytes records, size_t begin, size_t limit) {
  if (begin == 0) return walk(records, 0, limit);
  for (size_t at = begin; at < std::min(limit, begin + kLargestRecord); at += kAlignment) {
    if (looks_like_records(records, at)) return walk(records, at, limit);
  }
  return {};
}

}  // namespace

std::optional<Break> RecordIndex::add(Bytes records, Progress& progress) {
  const size_t piece = piece_size(records.size());
  std::vector<Walk> walks((records.size() + piece - 1) / piece);
  progress.stage("finding records", records.size());
  parallel_ranges(records.size(), piece, [&](size_t begin, size_t limit) {
    walks[begin / piece] = guess_and_walk(records, begin, limit);
    progress.advance(limit - begin);
  });

  size_t at = 0;
  for (size_t i = 0; i < walks.size(); ++i) {
    Walk found = std::move(walks[i]);
    if (found.begin != at) found = walk(records, at, std::min((i + 1) * piece, records.size()));
    for (const OtherRecord& other : found.others) {
      others.push_back({other.record, sample_count + other.samples_before});
    }
    if (found.sample_count > 0) {
      chunks.push_back({records.subspan(at, found.end - at), sample_count, found.sample_count});
    }
    sample_count += found.sample_count;
    at = found.end;
    if (found.stop) return found.stop;
  }
  return std::nullopt;
}

std::map<RecordType, uint64_t> RecordIndex::count_by_type() const {
  std::map<RecordType, uint64_t> counts;
  if (sample_count > 0) counts[RecordType::Sample] = sample_count;
  for (const OtherRecord& other : others) ++counts[other.record.type()];
  return counts;
}

}  // namespace hotline::perfdata
