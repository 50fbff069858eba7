#include "ingest/decode_samples.h"

#include "ingest/chunk_decoder.h"

namespace hotline::ingest {
namespace {

void make_rows(size_t count, const LoadOptions& options, Samples& samples) {
  const auto resize = [count](auto&... columns) { (columns.resize(count), ...); };
  resize(samples.event, samples.thread, samples.time, samples.cpu, samples.period,
         samples.location);
  if (options.stacks) resize(samples.stack);
  if (options.branches) resize(samples.branches.rows);
  if (options.data_addresses) resize(samples.data_address, samples.data_location);
  if (options.memory_accesses) resize(samples.memory_access);
  if (options.raw_fields) resize(samples.raw.rows);
}

void merge_tables(const process::History& history, std::span<ChunkDecoder* const> decoders,
                  Profile& profile) {
  std::vector<decltype(Locator::threads)*> threads;
  std::vector<decltype(Locator::locations)*> locations;
  for (ChunkDecoder* const decoder : decoders) {
    threads.push_back(&decoder->locator().threads);
    locations.push_back(&decoder->locator().locations);
  }
  for (const process::ThreadKey& key : decltype(Locator::threads)::merge(threads)) {
    profile.threads.add(history.describe(key));
  }
  const Column<LocationKey> keys = decltype(Locator::locations)::merge(locations);
  profile.locations.reserve(keys.size());
  for (const LocationKey& key : keys) profile.locations.add(key.location());
}

}  // namespace

uint64_t decode_samples(const Job& job, std::vector<Change> changes, Profile& profile,
                        Progress& progress) {
  const perfdata::RecordIndex& index = job.recording.index();
  progress.stage(job.options.stacks ? "reading stacks" : "reading samples", index.sample_count);
  make_rows(index.sample_count, job.options, profile.samples);
  PerWorker<ChunkDecoder> decoders;
  std::vector<DecodedChunk> decoded(index.chunks.size());
  parallel_for(index.chunks.size(), [&](size_t i) {
    decoded[i] = decoders.local(job, profile.samples).decode(index.chunks[i]);
    progress.advance(index.chunks[i].sample_count);
  });
  Locator& locator = decoders.local(job, profile.samples).locator();
  for (Change& change : changes) {
    change.event.thread = locator.enter(change.task, change.moment, change.event.time);
  }

  progress.stage("merging");
  merge_tables(job.side_band.history(), decoders.all(), profile);
  uint64_t damaged = 0;
  std::vector<size_t> first_stack{0};
  for (const DecodedChunk& chunk : decoded) {
    first_stack.push_back(first_stack.back() + chunk.stack_sizes.size());
    damaged += chunk.damaged;
  }
  profile.stacks.rows.resize(first_stack.back());
  parallel_for(index.chunks.size(), [&](size_t i) {
    decoded[i].decoder->finish(index.chunks[i], decoded[i], StackId::at(first_stack[i]),
                               profile.stacks);
  });
  for (Change& change : changes) {
    change.event.thread = locator.threads.final_id(change.event.thread);
    profile.task_events.push_back(std::move(change.event));
  }
  for (ChunkDecoder* const decoder : decoders.all()) decoder->hand_over(profile);
  return damaged;
}

}  // namespace hotline::ingest
