// An OA recording, indexed so that its parts can be decoded in any order and on any thread.
//
// Two neighbouring reports enclose an interval, and a span is a run of intervals that begin in one
// context. Counts are always sums over intervals, so no counter's wrap is missed. Opening reads the
// file once. It keeps what each chunk of reports needs to know about those around it, and the sums
// of a bounded number of spans; memory is a small fraction of the file's size.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "base/input_file.h"
#include "gpu/oa/clock_map.h"
#include "gpu/oa/device.h"
#include "gpu/oa/layout.h"

namespace hotline::gpu::oa {

// The context of a report that names none, which is taken as idle.
constexpr uint32_t kNoContext = UINT32_MAX;

// A span or an interval.
struct Stretch {
  bool is_span = false;
  bool is_last = false;  // Of the intervals of its span.
  // False if some reports lie so far apart that a counter can have wrapped unseen.
  bool has_counts = true;
  uint32_t context = kNoContext;
  uint32_t first_word = 0;  // Of its first report.
  uint64_t number = 0;      // Of a span in the file, or of an interval in its span.
  uint64_t intervals = 0;
  uint64_t losses = 0;  // How often the driver said that reports were lost within it.
  // The reports' own timestamps, which wrap; and what they are without that.
  uint64_t first_stamp = 0;
  uint64_t last_stamp = 0;
  Ticks begin = 0;
  Ticks end = 0;
};

struct Measured {
  Stretch stretch;
  Counts counts{};

  // Makes it reach to the end of `next`.
  void extend(const Measured& next);
};

// What the records say in all.
struct Contents {
  Device device;
  const ReportLayout* layout = nullptr;
  std::vector<Correlation> correlations;
  size_t early_correlations = 0;  // Those before the first report.
  uint64_t reports = 0;
  uint64_t spans = 0;
  uint64_t lost_reports = 0;  // Each record stands for one report or more.
  uint64_t lost_buffers = 0;
  uint64_t first_stamp = 0;  // Before halving.
  uint64_t last_stamp = 0;
  std::vector<std::string> notes;  // Damage and doubts, a line each.
};

// Where a walk over the reports stands.
struct Position {
  uint64_t time = 0;  // The first report's stamp, plus the increases since.
  uint64_t span = 0;
  uint64_t interval = 0;  // In that span.
};

// A span as the index summed it, with the times of Position.
struct KeptSpan {
  Measured measured;
  size_t last_chunk = 0;
};

// Records from one report to another, at which the next chunk begins.
struct Chunk {
  uint64_t offset = 0;
  uint64_t size = 0;
  Position start;
  // The last correlation record between its first two reports.
  std::optional<uint32_t> correlation;
  uint64_t second_time = 0;  // Of its second report, as in Position.
  // The kept spans that begin here. One that ends in a later chunk always is kept.
  size_t first_kept_span = 0;
  size_t kept_spans = 0;
  bool has_other_spans = false;
  // What widens the time of its first report, and of the others: multiples of 2^32.
  uint64_t first_time_base = 0;
  uint64_t time_base = 0;
};

class Recording {
 public:
  // The file must outlive it. Throws an Error if nothing can be made of the file.
  explicit Recording(const InputFile& file);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  const Contents& contents() const { return contents_; }
  const Device& device() const { return contents_.device; }
  std::optional<Time> cpu_time(Ticks ticks) const { return clock_.cpu_time(ticks); }
  size_t chunk_count() const { return chunks_.size(); }

  // Visits the spans that begin in the chunk. With `with_intervals`, also the chunk's intervals,
  // each after its span. `buffer` is scratch space. The time in the counts is not yet halved.
  void visit(size_t chunk, bool with_intervals, std::vector<std::byte>& buffer,
             FunctionRef<void(const Measured&)> visitor) const;

 private:
  class ChunkReader;

  void place_chunks_in_time();
  void check_clocks();
  // Puts its times on the scale of the correlation points.
  void place(Measured& measured, bool begins_chunk, const Chunk& first, const Chunk& last) const;
  Measured kept_span(const Chunk& chunk, size_t index) const;

  const InputFile& file_;
  Contents contents_;
  ClockMap clock_;
  std::deque<KeptSpan> kept_spans_;
  std::vector<Chunk> chunks_;
};

}  // namespace hotline::gpu::oa
