// The layouts of an OA report: a snapshot of counters that run freely and wrap at their width.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "gpu/oa/file_format.h"

namespace hotline::gpu::oa {

// Increases of the raw counters: time, clock, and then each bank in the layout's order.
constexpr size_t kMaxRawCounters = 66;
constexpr uint32_t kTimeIndex = 0;
constexpr uint32_t kClockIndex = 1;
using Counts = std::array<uint64_t, kMaxRawCounters>;

struct Bank {
  std::string_view name;
  uint32_t size = 0;
};

struct ReportLayout {
  enum class Id : uint8_t { Haswell, Gen8, XeHpg, Media, Xe2 };

  Id id;
  uint32_t i915_format;  // 0 where the driver lacks it.
  uint32_t xe_format;
  size_t size;
  bool has_wide_header;  // Its time, context and clock have 64 bits, not 32.
  std::array<Bank, 3> banks;
  // Adds the increase from one report to the next to each count but the time.
  void (*add_increase)(const std::byte* before, const std::byte* after, Counts& counts);

  static const ReportLayout& of(Id id);
  static const ReportLayout* find(Driver driver, uint32_t format);
  uint32_t format(Driver driver) const { return driver == Driver::I915 ? i915_format : xe_format; }

  bool has_clock() const { return id != Id::Haswell; }
  uint64_t header_mask() const { return has_wide_header ? UINT64_MAX : UINT32_MAX; }
  uint64_t time(const std::byte* report) const { return header_field(report, 1); }
  uint32_t context(const std::byte* report) const { return header_field(report, 2); }

  // Where "BANK N READ" is in Counts.
  std::optional<uint32_t> index_of(std::string_view bank, uint32_t number) const;
  // By index: "GPU_TIME", "GPU_CLOCK", "A0", ... A counter that the layout lacks has no name.
  std::vector<std::string> raw_names() const;

 private:
  uint64_t header_field(const std::byte* report, size_t index) const {
    return has_wide_header ? load<uint64_t>(report + index * 8)
                           : load<uint32_t>(report + index * 4);
  }
};

// Why the hardware wrote a report, from its first word.
std::string_view report_reason(uint32_t first_word, int graphics_version);

}  // namespace hotline::gpu::oa
