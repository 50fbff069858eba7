#include "ingest/chunk_decoder.h"

#include <absl/hash/hash.h>

#include <algorithm>

#include "base/error.h"
#include "notes/stack_counts.h"
#include "process/task_records.h"

namespace hotline::ingest {
namespace {

MemoryAccess memory_access_of(const ParsedSample& sample) {
  const uint64_t fields = sample.attr.sample_type;
  ByteReader reader(sample.tail.rest, "a sample");
  MemoryAccess access{};
  if ((fields & PERF_SAMPLE_WEIGHT_STRUCT) != 0) {
    access.weight = reader.u32();
    access.instruction_latency = reader.u16();
    access.retire_latency = reader.u16();
  } else if ((fields & PERF_SAMPLE_WEIGHT) != 0) {
    access.weight = reader.u64();
  }
  if ((fields & PERF_SAMPLE_DATA_SRC) != 0) access.source = reader.u64();
  return access;
}

// Points the rows from `row` on at their sequences, and returns all of those.
template <typename T>
std::span<T> place(const RowSequences& found, Column<T>& storage, size_t row, Sequences<T>& all) {
  T* const first = storage.data() + found.first;
  T* next = first;
  for (const uint16_t size : found.sizes) {
    all.rows[row++] = {next, size};
    next += size;
  }
  return {first, next};
}

}  // namespace

ChunkDecoder::ChunkDecoder(const Job& job, Samples& samples)
    : job_(job),
      samples_(samples),
      needs_tail_(job.options.stacks || job.options.branches || job.options.raw_fields ||
                  job.options.memory_accesses),
      locator_(job.side_band.history(), job.reuse_times, job.options.runtime_addresses),
      stack_reader_(job, locator_) {}

DecodedChunk ChunkDecoder::decode(const perfdata::Chunk& chunk) {
  DecodedChunk decoded{.decoder = this,
                       .first_frame = frames_.size(),
                       .branches = {branches_.size()},
                       .raw = {raw_.size()}};
  stacks_by_hash_.clear();
  if (job_.options.stacks) stacks_by_hash_.reserve(chunk.sample_count);
  size_t row = chunk.first_sample;
  chunk.for_each_sample([&](perfdata::Record record) {
    const size_t branches_before = branches_.size();
    const size_t raw_before = raw_.size();
    try {
      decode_sample(record, row, decoded);
    } catch (const Error&) {
      samples_.event[row] = EventId::none();
      ++decoded.damaged;
    }
    if (job_.options.branches) decoded.branches.sizes.push_back(branches_.size() - branches_before);
    if (job_.options.raw_fields) decoded.raw.sizes.push_back(raw_.size() - raw_before);
    ++row;
  });
  locator_.settle();
  return decoded;
}

void ChunkDecoder::decode_sample(perfdata::Record record, size_t row, DecodedChunk& decoded) {
  const perfdata::Attributes& attributes = job_.recording.attributes();
  const size_t event = attributes.event_of_sample(record);
  if (event == perfdata::Attributes::kUnknown) fail("a sample belongs to no event");
  const perf_event_attr& attr = attributes[event].attr;
  const perfdata::SampleHead head = perfdata::parse_sample_head(record, attr);
  const Privilege privilege = process::privilege_of(record.misc());

  samples_.event[row] = EventId::at(event);
  samples_.thread[row] =
      locator_.enter({head.pid, head.tid}, job_.side_band.moment_of(head.time, row), head.time);
  samples_.time[row] = head.time;
  samples_.cpu[row] = head.cpu;
  samples_.period[row] = head.period;
  const LoadOptions& options = job_.options;
  if (options.data_addresses) {
    samples_.data_address[row] = {head.data_address};
    samples_.data_location[row] = locator_.locate_anywhere({head.data_address});
  }
  LocationId& location = samples_.location[row];
  if (head.ip == 0 && job_.notes.role_of(event) == notes::EventRole::Waiting) {
    location = locator_.no_stack_marker();
  } else if (needs_tail_) {
    location = locator_.locate({head.ip}, privilege);
  } else {
    locator_.locate_soon({head.ip}, privilege, location);
  }
  if (!needs_tail_) return;

  const ParsedSample sample{attr,      head,     perfdata::parse_sample_tail(head, attr),
                            privilege, location, job_.notes.role_of(event)};
  if (options.stacks) samples_.stack[row] = add_stack(stack_reader_.read(sample), decoded);
  if (options.branches) add_branches(sample.tail.branches);
  if (options.memory_accesses) samples_.memory_access[row] = memory_access_of(sample);
  if (options.raw_fields) raw_.append(sample.tail.raw);
}

StackId ChunkDecoder::add_stack(std::span<const LocationId> frames, DecodedChunk& decoded) {
  const KnownStack fresh{frames_.size(), StackId::at(decoded.stack_sizes.size())};
  const std::string_view text = as_text(std::as_bytes(frames));
  const uint64_t hash = absl::HashOf(absl::string_view(text.data(), text.size()));
  const auto [entry, is_new] = stacks_by_hash_.try_emplace(hash, fresh);
  const KnownStack known = entry->second;
  if (!is_new && decoded.stack_sizes[known.id.value] == frames.size() &&
      std::memcmp(frames.data(), &frames_[known.first_frame], frames.size_bytes()) == 0) {
    return known.id;
  }
  frames_.append(frames);
  decoded.stack_sizes.push_back(frames.size());
  return fresh.id;
}

void ChunkDecoder::add_branches(const perfdata::BranchStack& branches) {
  for (size_t i = 0; i < branches.size(); ++i) {
    const perf_branch_entry entry = branches[i];
    const unsigned type = entry.type == PERF_BR_EXTEND_ABI ? 16 + entry.new_type : entry.type;
    branches_.push_back({.from = locator_.locate_anywhere({entry.from}),
                         .to = locator_.locate_anywhere({entry.to}),
                         .cycles = static_cast<uint16_t>(entry.cycles),
                         .mispredicted = entry.mispred != 0,
                         .predicted = entry.predicted != 0,
                         .in_transaction = entry.in_tx != 0,
                         .aborted = entry.abort != 0,
                         .speculation = static_cast<uint8_t>(entry.spec),
                         .type = static_cast<uint8_t>(type)});
  }
}

void ChunkDecoder::finish(const perfdata::Chunk& chunk, const DecodedChunk& decoded,
                          StackId first_stack, Stacks& stacks) {
  const auto translate = [&](LocationId& id) { id = locator_.locations.final_id(id); };
  const LoadOptions& options = job_.options;
  for (size_t row = chunk.first_sample; row < chunk.first_sample + chunk.sample_count; ++row) {
    if (!samples_.event[row].valid()) continue;
    samples_.thread[row] = locator_.threads.final_id(samples_.thread[row]);
    translate(samples_.location[row]);
    if (options.stacks) samples_.stack[row].value += first_stack.value;
    if (options.data_addresses) translate(samples_.data_location[row]);
  }

  LocationId* const first_frame = frames_.data() + decoded.first_frame;
  LocationId* frame = first_frame;
  size_t stack = first_stack.value;
  for (const uint32_t size : decoded.stack_sizes) {
    stacks.rows[stack++] = {frame, size};
    frame += size;
  }
  std::for_each(first_frame, frame, translate);

  for (Branch& branch : place(decoded.branches, branches_, chunk.first_sample, samples_.branches)) {
    translate(branch.from);
    translate(branch.to);
  }
  place(decoded.raw, raw_, chunk.first_sample, samples_.raw);
}

void ChunkDecoder::hand_over(Profile& profile) {
  profile.stacks.storage.push_back(std::move(frames_));
  profile.samples.branches.storage.push_back(std::move(branches_));
  profile.samples.raw.storage.push_back(std::move(raw_));
  notes::add_stack_counts(stack_reader_.counts(), profile.diagnostics);
}

}  // namespace hotline::ingest
