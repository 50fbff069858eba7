// Decodes chunks of sample records into their rows of the sample columns. There is one for each
// worker thread. What it writes has its locator's ids until finish() translates them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "ingest/job.h"
#include "ingest/stack_reader.h"

namespace hotline::ingest {

class ChunkDecoder;

// A sequence for each row of a chunk, end to end in storage that moves as it grows.
struct RowSequences {
  size_t first = 0;
  std::vector<uint16_t> sizes;
};

// What a chunk added to its decoder's storage.
struct DecodedChunk {
  ChunkDecoder* decoder = nullptr;
  size_t first_frame = 0;
  std::vector<uint32_t> stack_sizes;  // Of its distinct stacks, which lie end to end.
  RowSequences branches;
  RowSequences raw;
  uint64_t damaged = 0;  // Rows whose event is none.
};

class ChunkDecoder {
 public:
  ChunkDecoder(const Job& job, Samples& samples);

  DecodedChunk decode(const perfdata::Chunk& chunk);
  // Call once the locators are merged; from any thread. The chunk's stacks get the next ids.
  void finish(const perfdata::Chunk& chunk, const DecodedChunk& decoded, StackId first_stack,
              Stacks& stacks);
  // Gives up the storage that stacks, branches and raw fields point into.
  void hand_over(Profile& profile);

  Locator& locator() { return locator_; }

 private:
  struct KnownStack {
    size_t first_frame;
    StackId id;
  };

  void decode_sample(perfdata::Record record, size_t row, DecodedChunk& decoded);
  StackId add_stack(std::span<const LocationId> frames, DecodedChunk& decoded);
  void add_branches(const perfdata::BranchStack& branches);

  const Job& job_;
  Samples& samples_;
  bool needs_tail_;
  Locator locator_;
  StackReader stack_reader_;
  Column<LocationId> frames_;
  Column<Branch> branches_;
  Column<std::byte> raw_;
  absl::flat_hash_map<uint64_t, KnownStack> stacks_by_hash_;  // Of the current chunk.
};

}  // namespace hotline::ingest
