#include "perfdata/sample.h"

#include <algorithm>
#include <bit>

#include "base/error.h"

namespace hotline::perfdata {
namespace {

constexpr uint64_t kWithVectorRegisters = 4;  // PERF_SAMPLE_REGS_ABI_SIMD

Words take_words(ByteReader& reader, uint64_t count) {
  return Words(reader.take_array(count, sizeof(uint64_t)));
}

// Vector and predicate registers follow the others, and state their own sizes.
void skip_vector_registers(ByteReader& reader) {
  constexpr uint64_t kMost = UINT16_MAX;
  const auto [vectors, vector_words, predicates, predicate_words] =
      reader.read<std::array<uint64_t, 4>>();
  if (std::max({vectors, vector_words, predicates, predicate_words}) > kMost) {
    fail("a sample has impossible vector registers");
  }
  take_words(reader, vectors * vector_words + predicates * predicate_words);
}

}  // namespace

Counts::Counts(ByteReader& reader, uint64_t read_format) {
  const size_t times = std::popcount(
      read_format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  stride_ = 1 + std::popcount(read_format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  if ((read_format & PERF_FORMAT_GROUP) != 0) {
    count_ = reader.u64();
    take_words(reader, times);
  } else {
    // A lone event has its times between the value and the id.
    count_ = 1;
    stride_ += times;
    id_word_ += times;
  }
  words_ = Words(reader.take_array(count_, stride_ * sizeof(uint64_t)));
}

SampleTail parse_sample_tail(const SampleHead& head, const perf_event_attr& attr) {
  const uint64_t fields = attr.sample_type;
  ByteReader reader(head.rest, "a sample");
  SampleTail tail;
  if ((fields & PERF_SAMPLE_READ) != 0) tail.counts = Counts(reader, attr.read_format);
  if ((fields & PERF_SAMPLE_CALLCHAIN) != 0) tail.callchain = take_words(reader, reader.u64());
  if ((fields & PERF_SAMPLE_RAW) != 0) tail.raw = reader.take(reader.u32());
  if ((fields & PERF_SAMPLE_BRANCH_STACK) != 0) {
    const uint64_t count = reader.u64();
    if ((attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX) != 0) reader.skip(8);
    tail.branches = BranchStack(reader.take_array(count, sizeof(perf_branch_entry)));
    if ((attr.branch_sample_type & kBranchCounters) != 0) take_words(reader, count);
  }
  if ((fields & PERF_SAMPLE_REGS_USER) != 0) {
    tail.user_abi = reader.u64();
    if (tail.user_abi != PERF_SAMPLE_REGS_ABI_NONE) {
      tail.user_registers = take_words(reader, std::popcount(attr.sample_regs_user));
    }
    if ((tail.user_abi & kWithVectorRegisters) != 0) skip_vector_registers(reader);
  }
  if ((fields & PERF_SAMPLE_STACK_USER) != 0) {
    const Bytes room = reader.take(reader.u64());
    tail.user_stack_room = room.size();
    if (!room.empty()) tail.user_stack = room.first(std::min<uint64_t>(reader.u64(), room.size()));
  }
  tail.rest = reader.rest();
  return tail;
}

DeferredCallchain parse_deferred_callchain(Record record) {
  ByteReader reader = record.reader();
  const uint64_t cookie = reader.u64();
  return {cookie, take_words(reader, reader.u64())};
}

}  // namespace hotline::perfdata
