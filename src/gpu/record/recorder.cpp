#include "gpu/record/recorder.h"

#include <fcntl.h>

#include <algorithm>

#include "base/error.h"
#include "base/output_file.h"
#include "host/clock.h"

namespace hotline::gpu::record {
namespace {

constexpr size_t kDefaultRingBytes = size_t{8} << 20;
constexpr int kMostReadsAtOnce = 128;  // Twice the driver's buffer.

oa::RecordHeader header_at(std::string_view records, size_t offset) {
  const auto header =
      ByteReader(as_bytes(records.substr(offset)), "the OA stream").read<oa::RecordHeader>();
  if (header.size < sizeof header || header.size > records.size() - offset)
    fail("the OA stream holds a damaged record");
  return header;
}

std::string file_header(const oa::Device& device) {
  std::string records;
  append_record(records, record_type(device.driver, oa::Extra::Version),
                bytes_of(oa::VersionRecord()));
  append_record(records, record_type(device.driver, oa::Extra::Device), bytes_of(device.record));
  append_record(records, record_type(device.driver, oa::Extra::Topology),
                device.topology->record());
  return records;
}

}  // namespace

Recorder::Recorder(OaUnit& unit, RecorderOptions options)
    : unit_(unit), options_(std::move(options)), header_(file_header(unit.device())) {
  const char* const driver = unit.device().driver == oa::Driver::I915 ? "i915" : "xe";
  if (options_.path.empty()) options_.path = fmt::format("{}_perf.record", driver);
  if (options_.ring_bytes || !options_.fifo_path.empty()) {
    options_.ring_bytes = options_.ring_bytes.value_or(kDefaultRingBytes);
    fifo_.emplace(options_.fifo_path.empty() ? fmt::format("/tmp/.{}-perf-record", driver)
                                             : options_.fifo_path);
    // A path that cannot be written is found now, not at the end.
    const OutputFile trial(options_.path);
  } else {
    file_ = open_log(options_.path, O_TRUNC, 0600);  // The counters show every user's work.
    write_all(file_.get(), as_bytes(header_), options_.path);
  }
  correlate();
}

void Recorder::run(std::span<const int> stops) {
  std::vector<pollfd> watched = {{unit_.stream_descriptor(), POLLIN, 0},
                                 {fifo_ ? fifo_->descriptor() : -1, POLLIN, 0}};
  for (const int stop : stops) watched.push_back({stop, POLLIN, 0});
  const Time start = host::now(CLOCK_MONOTONIC);
  const Time end = options_.duration ? start + *options_.duration : UINT64_MAX;
  for (Time next_correlation = start + options_.correlation_period;;) {
    host::wait_until(std::min(next_correlation, end), watched);
    drain();
    const Time now = host::now(CLOCK_MONOTONIC);
    const bool is_stopped = std::any_of(watched.begin() + 2, watched.end(),
                                        [](pollfd stop) { return stop.revents != 0; });
    if (!obey_commands() || is_stopped || now >= end) break;
    if (now >= next_correlation) {
      correlate();
      next_correlation = now + options_.correlation_period;
    }
  }
  fifo_ ? dump(options_.path) : correlate();
}

void Recorder::drain() {
  std::string records;
  for (int reads = 0; reads < kMostReadsAtOnce && unit_.read_records(records); ++reads) {
    for (size_t offset = 0; offset < records.size(); offset += header_at(records, offset).size) {
      ++(header_at(records, offset).type == oa::kSampleRecord ? reports_ : losses_);
    }
    keep(records);
    records.clear();
  }
}

void Recorder::correlate() {
  std::string record;
  append_record(record, record_type(unit_.device().driver, oa::Extra::Correlation),
                bytes_of(unit_.correlate(options_.clock)));
  keep(record);
}

void Recorder::keep(std::string_view records) {
  if (file_) return write_all(file_.get(), as_bytes(records), options_.path);
  ring_ += records;
  while (ring_.size() - ring_start_ > *options_.ring_bytes) {
    const oa::RecordHeader oldest = header_at(ring_, ring_start_);
    if (oldest.type == record_type(unit_.device().driver, oa::Extra::Correlation)) {
      last_dropped_correlation_ = ring_.substr(ring_start_, oldest.size);
    }
    ring_start_ += oldest.size;
  }
  if (ring_start_ > *options_.ring_bytes) ring_.erase(0, std::exchange(ring_start_, 0));
}

// IGT's readers need a correlation on either side of the reports.
void Recorder::dump(const std::string& path) {
  correlate();
  OutputFile file(path);
  Output& out = file.out();
  out.put(header_);
  out.put(last_dropped_correlation_);
  out.put(std::string_view(ring_).substr(ring_start_));
  file.publish();
}

bool Recorder::obey_commands() {
  while (const auto command = fifo_ ? fifo_->take() : std::nullopt) {
    if (command->quits) return false;
    try {
      dump(command->dump_path);
    } catch (const Error& error) {
      options_.warn(error.what());  // The ring is worth more than one dump.
    }
  }
  return true;
}

}  // namespace hotline::gpu::record
