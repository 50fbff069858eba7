// Writes a Sampler's results as a perf.data. The file shows only the events that the user chose,
// and of an unwound sample it gets the callchain, never the registers or the stack memory.
#pragma once

#include <memory>
#include <vector>

#include "capture/sampling/file/file_totals.h"
#include "capture/sampling/file/name_collector.h"
#include "capture/sampling/options.h"
#include "capture/sampling/sample_sink.h"
#include "perfdata/writing/writer.h"

namespace hotline::capture {

class FileSink final : public SampleSink {
 public:
  // `compression` is zstd's level.
  FileSink(const host::System& system, const SamplingOptions& options, SampledEvents events,
           std::optional<int> compression, perfdata::Destination& destination,
           std::unique_ptr<NameCollector> names);

  void add_sample(const Sample& sample, const Processes& processes) override;
  void add_record(perfdata::Record record) override;
  void add_loss(uint64_t count, Time time) override;
  void add_overload(const notes::Overload& overload) override;
  void add_measured(const notes::Measured& measured) override;
  void add_warning(std::string_view warning) override;
  void flush(const Processes& processes) override;
  void finish(std::span<const uint64_t> lost, Time time) override;

  const FileTotals& totals() const { return totals_; }

 private:
  void put_unwound(const Sample& sample);
  void put_wait(const Sample& sample);
  void put_callchain(std::span<const uint64_t> callchain);
  uint64_t id_of(size_t event) const;
  void commit();

  SampledEvents events_;
  ByteWriter tracing_data_;
  perfdata::Writer writer_;
  std::unique_ptr<NameCollector> names_;
  FileTotals totals_;
};

}  // namespace hotline::capture
