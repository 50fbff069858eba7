#include "gpu/oa/recording.h"

#include <cmath>

#include "base/error.h"
#include "gpu/oa/indexer.h"
#include "gpu/oa/stepper.h"

namespace hotline::gpu::oa {

void Measured::extend(const Measured& next) {
  stretch.has_counts &= next.stretch.has_counts;
  stretch.intervals += next.stretch.intervals;
  stretch.losses += next.stretch.losses;
  stretch.last_stamp = next.stretch.last_stamp;
  stretch.end = next.stretch.end;
  for (size_t i = 0; i < counts.size(); ++i) counts[i] += next.counts[i];
}

class Recording::ChunkReader {
 public:
  ChunkReader(const Recording& recording, size_t index, std::vector<std::byte>& buffer)
      : recording_(recording),
        index_(index),
        chunk_(recording.chunks_[index]),
        stepper_(recording.contents_),
        position_(chunk_.start) {
    if (buffer.size() < chunk_.size) buffer.resize(chunk_.size);
    Bytes rest = recording.file_.read(chunk_.offset, std::span(buffer).first(chunk_.size));
    for (uint64_t losses = 0; !rest.empty();) {
      const auto header = ByteReader(rest, "a record").read<RecordHeader>();
      const size_t least = header.type == kSampleRecord ? recording.contents_.layout->size : 0;
      if (header.size < sizeof header + least || header.size > rest.size()) fail_changed();
      if (header.type == kSampleRecord) {
        reports_.push_back({&rest[sizeof header], std::exchange(losses, 0)});
      } else if (header.type == kReportLostRecord || header.type == kBufferLostRecord) {
        ++losses;
      }
      rest = rest.subspan(header.size);
    }
    if (reports_.size() < 2) fail_changed();
  }

  void visit(bool with_intervals, FunctionRef<void(const Measured&)> visitor) {
    for (size_t first = 0; first + 1 < reports_.size();) {
      const uint32_t context = stepper_.context(reports_[first].bytes);
      size_t last = first + 1;
      while (last + 1 < reports_.size() && stepper_.context(reports_[last].bytes) == context)
        ++last;
      const bool goes_on = stepper_.context(reports_[last].bytes) == context &&
                           index_ + 1 < recording_.chunks_.size();
      if (position_.interval == 0) visitor(span(first, last, goes_on));
      for (; first < last; ++first, ++position_.interval) {
        if (with_intervals) visitor(interval(first, first + 1 == last && !goes_on));
        position_.time += stepper_.ticks_between(reports_[first].bytes, reports_[first + 1].bytes);
      }
      position_ = {position_.time, position_.span + 1, 0};
    }
  }

 private:
  struct Report {
    const std::byte* bytes;
    uint64_t losses_before;
  };

  [[noreturn]] void fail_changed() const {
    fail("{} changed while it was being read", recording_.file_.name());
  }

  void sum(size_t first, size_t last) {
    stepper_.begin(measured_, reports_[first].bytes, position_.time);
    for (size_t i = first; i < last; ++i) {
      stepper_.step(measured_, reports_[i].bytes, reports_[i + 1].bytes);
      measured_.stretch.losses += reports_[i + 1].losses_before;
    }
    recording_.place(measured_, first == 0, chunk_, chunk_);
  }

  const Measured& span(size_t first, size_t last, bool goes_on) {
    if (goes_on) {
      if (chunk_.kept_spans == 0) fail_changed();
      return measured_ = recording_.kept_span(chunk_, chunk_.kept_spans - 1);
    }
    sum(first, last);
    measured_.stretch.is_span = true;
    measured_.stretch.number = position_.span;
    return measured_;
  }

  const Measured& interval(size_t first, bool is_last) {
    sum(first, first + 1);
    measured_.stretch.is_last = is_last;
    measured_.stretch.number = position_.interval;
    return measured_;
  }

  const Recording& recording_;
  size_t index_;
  const Chunk& chunk_;
  Stepper stepper_;
  Position position_;
  std::vector<Report> reports_;
  Measured measured_;
};

Recording::Recording(const InputFile& file)
    : file_(file), chunks_(index_file(file, contents_, kept_spans_)) {
  clock_ = ClockMap(contents_.correlations, device().ticks_per_second());
  place_chunks_in_time();
  check_clocks();
  if (!device().topology) {
    contents_.notes.emplace_back("the file has no topology record, which many counters need");
  }
}

// A report's time has 32 bits. The first is taken to lie near a correlation point, and each later
// one to follow within a wrap, unless the correlation record just before it proves a longer gap.
void Recording::place_chunks_in_time() {
  if (contents_.correlations.empty()) return;
  const int shift = device().platform.timestamp_shift();
  const auto anchor = [&](size_t point) {
    return static_cast<uint64_t>(clock_.ticks_of(point)) << shift;
  };
  // Where all points precede all reports, the order of the records says nothing.
  const size_t early = contents_.early_correlations;
  const size_t first_point = early == 0 || early == contents_.correlations.size() ? 0 : early - 1;
  uint64_t base = widen(contents_.first_stamp, anchor(first_point)) - contents_.first_stamp;
  for (Chunk& chunk : chunks_) {
    chunk.first_time_base = base;
    if (chunk.correlation && !contents_.layout->has_wide_header) {
      const uint64_t time = chunk.second_time + base;
      const uint64_t near_point = widen(time, anchor(*chunk.correlation));
      if (static_cast<int64_t>(near_point - time) > 0) base += near_point - time;
    }
    chunk.time_base = base;
  }
}

void Recording::check_clocks() {
  const auto stored = static_cast<double>(device().ticks_per_second());
  const std::optional<double> measured = clock_.measured_ticks_per_second();
  if (contents_.correlations.empty()) {
    contents_.notes.emplace_back("the file has no correlation point, so CPU times are unknown");
  } else if (!measured) {
    contents_.notes.emplace_back(
        "the file has only one correlation point, so CPU times assume that the clocks do not "
        "drift");
  } else if (std::fabs(*measured - stored) > stored / 50) {
    contents_.notes.push_back(fmt::format(
        "the file gives the GPU's clock as {:.0f} Hz, but its correlation points show {:.0f} Hz; "
        "GpuTime and the rates that follow from it use the former",
        stored, *measured));
  }
}

void Recording::place(Measured& measured, bool begins_chunk, const Chunk& first,
                      const Chunk& last) const {
  Stretch& stretch = measured.stretch;
  const uint64_t base = begins_chunk ? first.first_time_base : first.time_base;
  const uint64_t begin = stretch.begin + base;
  const uint64_t end = stretch.end + last.time_base;
  const int shift = device().platform.timestamp_shift();
  measured.counts[kTimeIndex] = end - begin;
  stretch.begin = static_cast<Ticks>(begin) >> shift;
  stretch.end = static_cast<Ticks>(end) >> shift;
  stretch.has_counts &= base == last.time_base;
}

Measured Recording::kept_span(const Chunk& chunk, size_t index) const {
  auto [span, last_chunk] = kept_spans_[chunk.first_kept_span + index];
  span.stretch.is_span = true;
  place(span, span.stretch.number == chunk.start.span, chunk, chunks_[last_chunk]);
  return span;
}

void Recording::visit(size_t chunk, bool with_intervals, std::vector<std::byte>& buffer,
                      FunctionRef<void(const Measured&)> visitor) const {
  if (with_intervals || chunks_[chunk].has_other_spans) {
    return ChunkReader(*this, chunk, buffer).visit(with_intervals, visitor);
  }
  for (size_t i = 0; i < chunks_[chunk].kept_spans; ++i) visitor(kept_span(chunks_[chunk], i));
}

}  // namespace hotline::gpu::oa
