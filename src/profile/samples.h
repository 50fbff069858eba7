// The samples, as one column for each field, and the stacks and branches that they refer to.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/address.h"
#include "base/bytes.h"
#include "base/pages.h"
#include "profile/ids.h"

namespace hotline {

enum class EventUnit : uint8_t { Count, Nanoseconds };

// Which branches an event's samples hold. Paths and IPC exist only under `Any`.
enum class BranchFilter : uint8_t { None, Any, Some };

struct Event {
  std::string name;
  EventUnit unit = EventUnit::Count;  // Of its samples' periods.
  bool is_waiting = false;            // It weighs time spent off the CPU.
  // Seconds that a sample stands for, where the event was sampled by frequency.
  std::optional<double> seconds_per_sample;

  // The fields that its samples were recorded with. The others hold zero, or kUnknownCpu.
  bool has_ip = true;
  bool has_thread = true;
  bool has_time = true;
  bool has_cpu = false;
  bool has_period = true;  // Recorded, or fixed for the event.
  bool has_stacks = false;
  bool has_data_address = false;
  bool has_data_source = false;
  bool has_weight = false;
  bool has_latencies = false;
  BranchFilter branches = BranchFilter::None;

  std::optional<uint64_t> tracepoint;  // Its id in Profile::tracing_data.
  // The first event of its group, which may be itself; none if it is in no group.
  EventId group_leader = EventId::none();
  std::string group_name;
  uint64_t lost_samples = 0;
};

// A thread under one name: a rename or an exec begins another row with the same pid and tid.
struct Thread {
  int32_t pid = -1;
  int32_t tid = -1;
  std::string name;          // ":TID" if the recording never tells.
  std::string process_name;  // The name of its process's first thread at that time.
  std::string host;          // Only where recordings were merged: see Profile::host_of().
};

// One taken branch. Each sample's are newest first.
struct Branch {
  LocationId from;
  LocationId to;
  uint16_t cycles;  // Since the branch before it; 0 if unknown, and it stops at 65535.
  bool mispredicted : 1;
  bool predicted : 1;
  bool in_transaction : 1;
  bool aborted : 1;
  uint8_t speculation : 2;  // PERF_BR_SPEC_*
  uint8_t type;             // PERF_BR_*; extended types follow from 16.
};

// What the hardware tells of a sampled load or store.
struct MemoryAccess {
  uint64_t source;  // A perf_mem_data_src.
  uint64_t weight;  // Usually the cycles that it took.
  uint16_t instruction_latency;
  uint16_t retire_latency;
};

// Sequences of varying length that lie end to end in a few large blocks.
template <typename T>
struct Sequences {
  Column<std::span<const T>> rows;
  std::vector<Column<T>> storage;

  size_t size() const { return rows.size(); }
  bool empty() const { return rows.empty(); }
};

// A stack is its locations, leaf first, and is never empty. Keeping them flat rather than in a tree
// makes every pass over them a linear scan, however varied they are. Samples that lie near each
// other share a stack; two ids can still hold equal stacks.
struct Stacks : Sequences<LocationId> {
  std::span<const LocationId> operator[](StackId id) const { return rows[id.value]; }
};

// Rows are in the recording's order, which is not quite the order of time. An optional column is
// either empty or as long as the others.
struct Samples {
  Column<EventId> event;
  Column<ThreadId> thread;
  Column<Time> time;
  Column<uint32_t> cpu;
  Column<uint64_t> period;
  Column<LocationId> location;  // Where it was taken.

  Column<StackId> stack;  // Optional. A sample without a stack has one that holds its location.
  Sequences<Branch> branches;           // Optional.
  Column<RuntimeAddress> data_address;  // Optional.
  Column<LocationId> data_location;     // Optional, along with data_address.
  Column<MemoryAccess> memory_access;   // Optional.
  Sequences<std::byte> raw;             // Optional: a tracepoint's fields.
  Column<uint32_t> count;  // Optional: how many equal samples a row stands for. `period` sums them.

  size_t size() const { return event.size(); }
  uint32_t count_of(size_t row) const { return count.empty() ? 1 : count[row]; }
};

}  // namespace hotline
