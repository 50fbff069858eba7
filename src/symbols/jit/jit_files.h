// The two files in which JIT compilers name their code. A process may still be writing them, so
// whatever follows the last whole entry is left out. Results point into the bytes that were read.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/bytes.h"
#include "profile/ids.h"

namespace hotline::symbols {

struct JitLine {
  uint64_t offset = 0;  // From the start of its function.
  std::string_view file;
  uint32_t line = 0;
};

struct JitFunction {
  RuntimeAddress start{};
  uint64_t size = 0;
  std::string_view name;
  // Only a jitdump has these.
  Time time = 0;
  Bytes code;
  // In order of offset, or null. Code that moved shares them.
  std::shared_ptr<const std::vector<JitLine>> lines;

  bool contains(RuntimeAddress address) const { return address - start < size; }
};

struct JitDump {
  std::vector<JitFunction> functions;  // In order of time. Code that moved is listed again.
  bool has_monotonic_times = false;    // Or else they count the processor's ticks.
};

// /tmp/perf-PID.map: "START SIZE name" on each line.
std::vector<JitFunction> parse_perf_map(std::string_view text);

// Empty if this is no jitdump.
JitDump parse_jit_dump(Bytes bytes);

}  // namespace hotline::symbols
