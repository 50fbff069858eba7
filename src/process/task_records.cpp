#include "process/task_records.h"

#include <linux/perf_event.h>

#include <algorithm>

#include "base/name_limits.h"

namespace hotline::process {
namespace {

using perfdata::Record;
using perfdata::RecordType;

bool has(Record record, uint16_t misc_bit) { return (record.misc() & misc_bit) != 0; }

TaskIds read_task(ByteReader& reader) { return {reader.read<int32_t>(), reader.read<int32_t>()}; }

Mapped parse_mapping(Record record) {
  ByteReader reader = record.reader();
  Mapped mapped{.task = read_task(reader),
                .start = {reader.u64()},
                .size = reader.u64(),
                .offset = {reader.u64()},
                .privilege = privilege_of(record.misc()),
                .is_code = !has(record, PERF_RECORD_MISC_MMAP_DATA),
                .is_extended = record.type() == RecordType::Mmap2};
  if (mapped.is_extended) {
    if (has(record, PERF_RECORD_MISC_MMAP_BUILD_ID)) {
      const size_t size = std::min<size_t>(reader.u32() & 0xff, BuildId::kMaxSize);
      mapped.build_id = BuildId(reader.take(BuildId::kMaxSize).first(size));
    } else {
      mapped.inode = {reader.u32(), reader.u32(), reader.u64(), reader.u64()};
    }
    mapped.protection = reader.u32();
    mapped.flags = reader.u32();
  }
  mapped.path = reader.padded_string(reader.remaining());
  return mapped;
}

// The task and its parent.
std::pair<TaskIds, TaskIds> parse_family(Record record) {
  const auto [pid, parent_pid, tid, parent_tid] = record.reader().read<std::array<int32_t, 4>>();
  return {{pid, tid}, {parent_pid, parent_tid}};
}

}  // namespace

std::optional<TaskChange> parse_task_change(Record record) {
  ByteReader reader = record.reader();
  switch (record.type()) {
    case RecordType::Mmap:
    case RecordType::Mmap2:
      return parse_mapping(record);
    case RecordType::Comm:
      return Renamed{
          read_task(reader),
          std::string(reader.padded_string(reader.remaining()).substr(0, kLongestThreadName)),
          has(record, PERF_RECORD_MISC_COMM_EXEC)};
    case RecordType::Fork: {
      const auto [task, parent] = parse_family(record);
      return Forked{task, parent, !has(record, PERF_RECORD_MISC_FORK_EXEC)};
    }
    case RecordType::Exit: {
      const auto [task, parent] = parse_family(record);
      return Exited{task, parent};
    }
    case RecordType::Switch:
    case RecordType::SwitchCpuWide: {
      Switched switched{has(record, PERF_RECORD_MISC_SWITCH_OUT),
                        has(record, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)};
      if (record.type() == RecordType::SwitchCpuWide) switched.other = read_task(reader);
      return switched;
    }
    default:
      return std::nullopt;
  }
}

std::optional<Mapped> parse_kernel_symbol(Record record) {
  if (record.type() != RecordType::Ksymbol) return std::nullopt;
  ByteReader reader = record.reader();
  Mapped mapped{.start = {reader.u64()}, .size = reader.u32(), .privilege = Privilege::Kernel};
  reader.skip(sizeof(uint16_t));  // Its type.
  if ((reader.u16() & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) != 0) return std::nullopt;
  mapped.path = reader.padded_string(reader.remaining());
  return mapped;
}

Privilege privilege_of(uint16_t misc) {
  switch (misc & PERF_RECORD_MISC_CPUMODE_MASK) {
    case PERF_RECORD_MISC_KERNEL:
      return Privilege::Kernel;
    case PERF_RECORD_MISC_HYPERVISOR:
      return Privilege::Hypervisor;
    case PERF_RECORD_MISC_GUEST_KERNEL:
      return Privilege::GuestKernel;
    case PERF_RECORD_MISC_GUEST_USER:
      return Privilege::GuestUser;
    default:
      return Privilege::User;
  }
}

Privilege privilege_of_context(uint64_t context) {
  switch (context) {
    case PERF_CONTEXT_KERNEL:
      return Privilege::Kernel;
    case PERF_CONTEXT_HV:
      return Privilege::Hypervisor;
    case PERF_CONTEXT_GUEST:
    case PERF_CONTEXT_GUEST_KERNEL:
      return Privilege::GuestKernel;
    case PERF_CONTEXT_GUEST_USER:
      return Privilege::GuestUser;
    default:
      return Privilege::User;
  }
}

}  // namespace hotline::process
