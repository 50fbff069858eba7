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
constexpr size_t kRecordsInARow = 6;
// How far past its piece a walk or a guess can read.
constexpr size_t kOverhang = (kRecordsInARow + 1) * kLargestRecordSize;

// Offsets are those of the file.
struct Walk {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  uint64_t end_of_samples = 0;
  uint64_t sample_count = 0;
  struct Copy {
    size_t at;
    uint64_t samples_before;
  };
  std::vector<Copy> others;
  const Column<std::byte>* copies = nullptr;
  std::vector<Section> compressed_records;
  std::optional<Break> stop;
};

// Enough pieces to keep many threads busy, yet large enough for samples to share their stacks.
size_t piece_size(size_t total) {
  return std::clamp(std::bit_floor(total / 128), size_t{128} << 10, size_t{4} << 20);
}

// The records that start in [begin, limit) of data that goes on to `end`.
class Piece {
 public:
  Piece(const InputFile& file, uint64_t begin, uint64_t limit, uint64_t end,
        Column<std::byte>& copies)
      : file_(file),
        copies_(copies),
        view_(file.view(begin, std::min(limit + kOverhang, end) - begin)),
        begin_(begin),
        limit_(limit),
        end_(end) {}

  // A guess gives up at tracepoint formats: were it wrong, each piece might copy most of the file.
  Walk walk(uint64_t from, bool is_guess = false) const {
    Walk result{.begin = from, .copies = &copies_};
    uint64_t at = from;
    uint64_t samples = 0;
    uint64_t end_of_samples = 0;
    while (at < limit_) {
      const uint64_t room = end_ - at;
      const Record record = record_at(at);
      if (!record.fits(room)) {
        result.stop = {at, room < sizeof(RecordHeader) || record.size() > room};
        break;
      }
      if (record.type() == RecordType::Sample) [[likely]] {
        prefetch_after(record);
        ++samples;
        end_of_samples = at += record.size();
      } else if (record.trailer_size() > room - record.size()) {
        result.stop = {at, true};
        break;
      } else if (is_guess && record.type() == RecordType::TracingData) {
        return {};
      } else {
        result.others.push_back({copies_.size(), samples});
        copy(record, at, result);
        at += record.size() + record.trailer_size();
      }
    }
    result.end = at;
    result.end_of_samples = end_of_samples;
    result.sample_count = samples;
    return result;
  }

  Walk guess_and_walk() const {
    const uint64_t last = std::min(limit_, begin_ + kLargestRecordSize);
    for (uint64_t at = begin_; at < last; at += kAlignment) {
      if (looks_like_records(at)) return walk(at, true);
    }
    return {};
  }

 private:
  Record record_at(uint64_t at) const { return Record(&view_.bytes()[at - begin_]); }

  bool looks_like_records(uint64_t at) const {
    for (size_t seen = 0; seen < kRecordsInARow; ++seen) {
      if (at + sizeof(RecordHeader) > end_) return at == end_;
      const Record record = record_at(at);
      if (!is_known(record.type()) || record.size() == 0 || record.size() % kAlignment != 0) {
        return false;
      }
      at += record.size();
    }
    return true;
  }

  void copy(Record record, uint64_t at, Walk& walk) const {
    if (record.type() == RecordType::Compressed || record.type() == RecordType::Compressed2) {
      const RecordHeader header{record.type(), record.misc(), sizeof(RecordHeader)};
      copies_.append(std::as_bytes(std::span(&header, 1)));
      walk.compressed_records.push_back({at, record.size()});
      return;
    }
    copies_.append(record.bytes());
    if (record.type() == RecordType::TracingData) {
      copies_.append(file_.view(at + record.size(), record.trailer_size()).bytes());
    }
  }

  const InputFile& file_;
  Column<std::byte>& copies_;
  FileBytes view_;
  uint64_t begin_;
  uint64_t limit_;
  uint64_t end_;
};

}  // namespace

Indexed RecordIndex::add(const InputFile& file, Section records, Progress& progress) {
  const uint64_t size = piece_size(records.size);
  const uint64_t end = records.offset + records.size;
  PerWorker<Column<std::byte>> copies;
  const auto piece = [&](size_t i) {
    const uint64_t begin = records.offset + i * size;
    return Piece(file, begin, std::min(begin + size, end), end, copies.local());
  };
  std::vector<Walk> walks((records.size + size - 1) / size);
  progress.stage("finding records", walks.size());
  parallel_for(walks.size(), [&](size_t i) {
    walks[i] = i == 0 ? piece(i).walk(records.offset) : piece(i).guess_and_walk();
    progress.advance();
  });

  uint64_t at = records.offset;
  for (size_t i = 0; i < walks.size(); ++i) {
    if (walks[i].begin != at) walks[i] = piece(i).walk(at);
    at = walks[i].end;
    if (walks[i].stop) walks.resize(i + 1);
  }

  // The copies have stopped moving.
  Indexed result;
  for (const Walk& walk : walks) {
    for (const Walk::Copy& other : walk.others) {
      others.push_back({Record(&(*walk.copies)[other.at]), sample_count + other.samples_before});
    }
    if (walk.sample_count > 0) {
      const Section place{walk.begin, walk.end_of_samples - walk.begin};
      chunks.push_back({file, place, sample_count, walk.sample_count});
    }
    sample_count += walk.sample_count;
    std::ranges::copy(walk.compressed_records, std::back_inserter(result.compressed_records));
    result.stop = walk.stop;
  }
  for (Column<std::byte>* const one : copies.all()) copies_.push_back(std::move(*one));
  file.fail_if_shrunk();
  return result;
}

std::map<RecordType, uint64_t> RecordIndex::count_by_type() const {
  std::map<RecordType, uint64_t> counts;
  if (sample_count > 0) counts[RecordType::Sample] = sample_count;
  for (const OtherRecord& other : others) ++counts[other.record.type()];
  return counts;
}

}  // namespace hotline::perfdata
