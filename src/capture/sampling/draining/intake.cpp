#include "capture/sampling/draining/intake.h"

#include "perfdata/sample.h"
#include "perfdata/writing/records.h"
#include "unwind/machine.h"

namespace hotline::capture {
namespace {

constexpr uint64_t kMb = 1 << 20;
constexpr size_t kShortStack = 2048;

size_t stack_bytes_to_keep(size_t copied, Pressure pressure, notes::Overload& counts) {
  if (pressure == Pressure::DropStacks && copied > 0) {
    ++counts.dropped_stacks;
    return 0;
  }
  if (pressure == Pressure::ShortenStacks && copied > kShortStack) {
    ++counts.shortened_stacks;
    return kShortStack;
  }
  return copied / 8 * 8;
}

size_t stack_bytes_in_use(const perf_event_attr& attr, const perfdata::SampleHead& head,
                          const perfdata::SampleTail& tail, const Batch& batch) {
  const auto end = batch.stack_ends.find(head.tid);
  if (end == batch.stack_ends.end()) return tail.user_stack.size();
  const unwind::Machine& machine = *unwind::machine_for(kHostArchitecture);
  const uint64_t start = machine.registers_of_sample(
      attr.sample_regs_user, tail.user_registers.bytes())[machine.stack_pointer];
  // For a stack pointer above the end, the difference is huge.
  return std::min<uint64_t>(tail.user_stack.size(), end->second - start);
}

// The result is a valid sample still: each states the size of its own window.
void take_sample(const perf_event_attr& attr, Pressure pressure, Channel channel,
                 perfdata::Record sample, Batch& batch) {
  const perfdata::SampleHead head = parse_sample_head(sample, attr);
  const perfdata::SampleTail tail = parse_sample_tail(head, attr);
  if (tail.user_stack_room == 0) return batch.add(channel, sample);

  const size_t kept =
      stack_bytes_to_keep(stack_bytes_in_use(attr, head, tail, batch), pressure, batch.overload);
  ByteWriter& out = batch.records;
  const size_t start = out.size();
  out.append({sample.bytes().data(), tail.user_stack.data() - sizeof(uint64_t)});
  out.u64(kept);
  out.append(tail.user_stack.first(kept));
  if (kept > 0) out.u64(kept);
  out.append(tail.rest);
  perfdata::close_record(out, start);
  batch.enter(channel, start);
}

}  // namespace

Pressure pressure_of(uint64_t backlog_bytes) {
  if (backlog_bytes < 64 * kMb) return Pressure::None;
  if (backlog_bytes < 96 * kMb) return Pressure::ShortenStacks;
  return backlog_bytes < 128 * kMb ? Pressure::DropStacks : Pressure::DropRecords;
}

void take_record(const perfdata::Attributes& events, Pressure pressure, Channel channel,
                 perfdata::Record record, Batch& batch) {
  const bool is_sample = record.type() == perfdata::RecordType::Sample;
  if (!is_sample && channel != Channel::Switches) return batch.add(channel, record);
  const size_t event =
      is_sample ? events.event_of_sample(record) : events.event_of_id(suffix_of(record).id);
  if (event == perfdata::Attributes::kUnknown) return;
  if (pressure == Pressure::DropRecords) {
    ++batch.dropped[event];
  } else if (is_sample && events[event].samples(PERF_SAMPLE_STACK_USER)) {
    take_sample(events[event].attr, pressure, channel, record, batch);
  } else {
    batch.add(channel, record);
  }
}

}  // namespace hotline::capture
