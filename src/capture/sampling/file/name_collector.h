// Finds the names of the functions that samples hit, so that they can travel in the recording.
// Loading a large symbol table takes a while, so that happens on a thread of its own.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <future>
#include <map>
#include <memory>
#include <vector>

#include "base/byte_writer.h"
#include "capture/sampling/sample_sink.h"

namespace hotline::capture {

class NameCollector {
 public:
  NameCollector();

  // Starts to read the kernel's symbols, which would otherwise hold up the end of a short
  // recording.
  void expect_kernel();

  void note(const Sample& sample, const Processes& processes);

  // Appends the notes that are ready, and starts on what has been hit since. Never waits.
  void collect(const Processes& processes, ByteWriter& out);
  void collect_all(ByteWriter& out);

  // Of the binaries whose names have been collected.
  const std::vector<perfdata::BuildIdEntry>& build_ids() const { return build_ids_; }

 private:
  using Offsets = absl::flat_hash_set<FileOffset>;
  using Hits = absl::flat_hash_map<std::shared_ptr<const Binary>, Offsets>;

  void note(RuntimeAddress address, const Process* process, const Process& kernel);
  void list_build_ids(const Hits& hits);
  ByteWriter name(const Hits& hits);
  std::vector<RecordedSymbol> new_symbols(const Binary& binary, const Offsets& offsets,
                                          Offsets& written);

  Origin origin_;
  Hits hits_;
  std::vector<perfdata::BuildIdEntry> build_ids_;
  absl::flat_hash_set<std::pair<std::string, std::string>> listed_;

  // These belong to whichever thread is naming.
  symbols::Binaries kernel_symbols_;
  std::map<std::weak_ptr<const Binary>, Offsets, std::owner_less<>> written_;  // Functions' starts.

  std::future<ByteWriter> naming_;
};

}  // namespace hotline::capture
