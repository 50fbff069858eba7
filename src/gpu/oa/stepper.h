// The rules for going from one report to the next, which indexing and decoding share.
#pragma once

#include <cstdint>

#include "gpu/oa/recording.h"

namespace hotline::gpu::oa {

class Stepper {
 public:
  explicit Stepper(const Contents& contents)
      : layout_(*contents.layout),
        valid_bit_(contents.device.platform.context_valid_bit()),
        shift_(contents.device.platform.timestamp_shift()) {
    if (const uint64_t rate = contents.device.ticks_per_second()) {
      most_cycles_per_tick_ = static_cast<double>(contents.device.record.max_hz) /
                              static_cast<double>(rate) / (1 << shift_);
    }
  }

  uint32_t context(const std::byte* report) const {
    const bool is_valid =
        layout_.has_clock() && (load<uint32_t>(report) & valid_bit_) == valid_bit_;
    return is_valid ? layout_.context(report) : kNoContext;
  }

  uint64_t ticks_between(const std::byte* from, const std::byte* to) const {
    return (layout_.time(to) - layout_.time(from)) & layout_.header_mask();
  }

  // Makes `measured` begin, and for now end, at the report. Its times are those of Position.
  void begin(Measured& measured, const std::byte* report, uint64_t time) const {
    const uint64_t stamp = layout_.time(report) >> shift_;
    measured = {{.context = context(report),
                 .first_word = load<uint32_t>(report),
                 .first_stamp = stamp,
                 .last_stamp = stamp,
                 .begin = static_cast<Ticks>(time),
                 .end = static_cast<Ticks>(time)}};
  }

  // Extends it by one interval.
  void step(Measured& measured, const std::byte* from, const std::byte* to) const {
    Stretch& stretch = measured.stretch;
    const uint64_t ticks = ticks_between(from, to);
    const uint64_t cycles_before = measured.counts[kClockIndex];
    layout_.add_increase(from, to, measured.counts);
    if (layout_.id != ReportLayout::Id::Xe2) {
      // Was there time for the 32-bit counters to go round once more than they show?
      const uint64_t cycles = measured.counts[kClockIndex] - cycles_before;
      stretch.has_counts &= layout_.has_wide_header
                                ? cycles <= UINT32_MAX
                                : static_cast<double>(ticks) * most_cycles_per_tick_ <
                                      static_cast<double>(cycles) + 0x1p32;
    }
    stretch.end = static_cast<Ticks>(stretch.end + ticks);
    stretch.last_stamp = layout_.time(to) >> shift_;
    ++stretch.intervals;
  }

 private:
  const ReportLayout& layout_;
  uint32_t valid_bit_;
  int shift_;
  double most_cycles_per_tick_ = 0;
};

}  // namespace hotline::gpu::oa
