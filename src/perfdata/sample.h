// The fields of a sample record, as views of its bytes. Parsing is in two steps, so that a job
// that needs no stacks never touches the memory that holds them.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>

#include "perfdata/format.h"

namespace hotline::perfdata {

// An array of 64-bit words at any alignment.
class Words {
 public:
  Words() = default;
  explicit Words(Bytes bytes) : bytes_(bytes) {}

  size_t size() const { return bytes_.size() / sizeof(uint64_t); }
  bool empty() const { return size() == 0; }
  uint64_t operator[](size_t i) const { return load<uint64_t>(&bytes_[i * sizeof(uint64_t)]); }
  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

// The fields of fixed size. One that was not recorded keeps its value here.
struct SampleHead {
  uint64_t ip = 0;
  int32_t pid = -1;
  int32_t tid = -1;
  uint64_t time = 0;
  uint64_t data_address = 0;
  uint32_t cpu = UINT32_MAX;
  uint64_t period = 1;
  Bytes rest;
};

inline SampleHead parse_sample_head(Record record, const perf_event_attr& attr) {
  const uint64_t fields = attr.sample_type;
  ByteReader reader(record.body(), "a sample");
  SampleHead head;
  if ((fields & PERF_SAMPLE_IDENTIFIER) != 0) reader.skip(8);
  if ((fields & PERF_SAMPLE_IP) != 0) head.ip = reader.u64();
  if ((fields & PERF_SAMPLE_TID) != 0) {
    // As one word: a caller that loads both at once would wait for two separate stores.
    const uint64_t ids = reader.u64();
    head.pid = static_cast<int32_t>(ids);
    head.tid = static_cast<int32_t>(ids >> 32);
  }
  if ((fields & PERF_SAMPLE_TIME) != 0) head.time = reader.u64();
  if ((fields & PERF_SAMPLE_ADDR) != 0) head.data_address = reader.u64();
  if ((fields & PERF_SAMPLE_ID) != 0) reader.skip(8);
  if ((fields & PERF_SAMPLE_STREAM_ID) != 0) reader.skip(8);
  if ((fields & PERF_SAMPLE_CPU) != 0) head.cpu = static_cast<uint32_t>(reader.u64());
  if ((fields & PERF_SAMPLE_PERIOD) != 0) {
    head.period = reader.u64();
  } else if (attr.freq == 0 && attr.sample_period != 0) {
    head.period = attr.sample_period;
  }
  head.rest = reader.rest();
  return head;
}

// The running totals that a sample read: one event's, or those of its whole group.
class Counts {
 public:
  Counts() = default;
  Counts(ByteReader& reader, uint64_t read_format);

  size_t size() const { return count_; }
  uint64_t value(size_t i) const { return words_[i * stride_]; }
  // Only if the read format has PERF_FORMAT_ID.
  uint64_t id(size_t i) const { return words_[i * stride_ + id_word_]; }

 private:
  Words words_;
  size_t count_ = 0;
  size_t stride_ = 0;
  size_t id_word_ = 1;
};

// Taken branches, newest first.
class BranchStack {
 public:
  BranchStack() = default;
  explicit BranchStack(Bytes entries) : entries_(entries) {}

  size_t size() const { return entries_.size() / sizeof(perf_branch_entry); }
  perf_branch_entry operator[](size_t i) const {
    return load<perf_branch_entry>(&entries_[i * sizeof(perf_branch_entry)]);
  }

 private:
  Bytes entries_;
};

// The fields of varying size, up to the user stack. One that was not recorded is empty.
struct SampleTail {
  Counts counts;
  Words callchain;
  Bytes raw;
  BranchStack branches;
  uint64_t user_abi = PERF_SAMPLE_REGS_ABI_NONE;
  Words user_registers;  // One for each bit of sample_regs_user, lowest first.
  Bytes user_stack;      // The part that the kernel could copy, from the stack pointer up.
  size_t user_stack_room = 0;
  Bytes rest;
};

SampleTail parse_sample_tail(const SampleHead& head, const perf_event_attr& attr);

// The user part of the callchains of those samples of its thread that name its cookie.
struct DeferredCallchain {
  uint64_t cookie = 0;
  Words callchain;
};

DeferredCallchain parse_deferred_callchain(Record record);

}  // namespace hotline::perfdata
