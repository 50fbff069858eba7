// Writes a perf.data that is whole after every commit, features included. If the recorder is
// killed or the disk fills, any reader finds a finished file that ends at the last commit.
#pragma once

#include <optional>

#include "base/byte_writer.h"
#include "perfdata/features.h"
#include "perfdata/writing/compressor.h"
#include "perfdata/writing/destination.h"

namespace hotline::perfdata {

class Writer {
 public:
  // The events are `features.described_events`. Records are compressed if the features say so.
  Writer(Destination& destination, Features features);

  // Append whole records here.
  ByteWriter& records() { return pending_; }
  // Changes reach a file with the next commit. A stream has its features at its start.
  Features& features() { return features_; }

  void commit();
  uint64_t size() const { return size_; }

 private:
  void begin_file();
  void begin_stream();
  void extend_file();
  void write_at(uint64_t offset, Bytes bytes) const;
  void write_header() const { write_at(0, std::as_bytes(std::span(&header_, 1))); }

  Destination& destination_;
  Features features_;
  std::optional<Compressor> compressor_;
  FileHeader header_{};
  ByteWriter pending_;
  uint64_t size_ = 0;
};

}  // namespace hotline::perfdata
