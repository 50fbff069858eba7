#include "gpu/oa/layout.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#ifdef __x86_64__
#define HOTLINE_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define HOTLINE_WIDE_VECTORS
#endif

namespace hotline::gpu::oa {
namespace {

// Runs of counters, each a loop of fixed length that the compiler turns into vector code.
struct Increase {
  const std::byte* before;
  const std::byte* after;
  uint64_t* next;

  template <typename Word, size_t Count>
  [[gnu::always_inline]] void plain(size_t first_word) {
    uint64_t* __restrict const counts = std::exchange(next, next + Count);

    for (size_t i = 0; i < Count; ++i) {
      const size_t at = (first_word + i) * sizeof(Word);
      counts[i] += static_cast<Word>(load<Word>(after + at) - load<Word>(before + at));
    }
  }

  // The low words of A0 to A31 follow the header; their fifth bytes lie together, further on.
  template <size_t Count>
  [[gnu::always_inline]] void forty_bits(size_t first_counter) {
    constexpr size_t kLowWords = 16;
    constexpr size_t kFifthBytes = 160;
    const std::byte* const old_low = before + kLowWords + first_counter * 4;
    const std::byte* const new_low = after + kLowWords + first_counter * 4;
    const std::byte* const old_high = before + kFifthBytes + first_counter;
    const std::byte* const new_high = after + kFifthBytes + first_counter;
    uint64_t* __restrict const counts = std::exchange(next, next + Count);

    for (size_t i = 0; i < Count; ++i) {
      const auto old_word = load<uint32_t>(old_low + i * 4);
      const auto new_word = load<uint32_t>(new_low + i * 4);
      const uint8_t high = static_cast<uint8_t>(new_high[i]) - static_cast<uint8_t>(old_high[i]) -
                           (new_word < old_word ? 1 : 0);
      counts[i] += uint64_t{high} << 32 | static_cast<uint32_t>(new_word - old_word);
    }
  }
};

HOTLINE_WIDE_VECTORS void add_haswell(const std::byte* before, const std::byte* after,
                                      Counts& counts) {
  Increase increase{before, after, &counts[kClockIndex + 1]};
  increase.plain<uint32_t, 1>(3);
  increase.plain<uint32_t, 60>(4);
}

HOTLINE_WIDE_VECTORS void add_gen8(const std::byte* before, const std::byte* after,
                                   Counts& counts) {
  Increase increase{before, after, &counts[kClockIndex]};
  increase.plain<uint32_t, 1>(3);
  increase.forty_bits<32>(0);
  increase.plain<uint32_t, 4>(36);
  increase.plain<uint32_t, 16>(48);
}

HOTLINE_WIDE_VECTORS void add_xe_hpg(const std::byte* before, const std::byte* after,
                                     Counts& counts) {
  Increase increase{before, after, &counts[kClockIndex]};
  increase.plain<uint32_t, 5>(3);
  increase.forty_bits<16>(4);
  increase.forty_bits<4>(20);
  increase.plain<uint32_t, 4>(28);
  increase.forty_bits<4>(28);
  // A36 and A37 take the place of the fifth bytes that A0-3 and A24-27 do without.
  increase.plain<uint32_t, 5>(36);
  increase.plain<uint32_t, 1>(46);
  increase.plain<uint32_t, 16>(48);
}

HOTLINE_WIDE_VECTORS void add_media(const std::byte* before, const std::byte* after,
                                    Counts& counts) {
  Increase increase{before, after, &counts[kClockIndex]};
  increase.plain<uint64_t, 1>(3);
  increase.plain<uint32_t, 24>(8);
}

HOTLINE_WIDE_VECTORS void add_xe2(const std::byte* before, const std::byte* after, Counts& counts) {
  Increase increase{before, after, &counts[kClockIndex]};
  increase.plain<uint64_t, 1>(3);
  increase.plain<uint64_t, 64>(4);
}

using Id = ReportLayout::Id;

// In the order of their ids.
constexpr ReportLayout kLayouts[] = {
    {Id::Haswell, 5, 0, 256, false, {{{"A", 45}, {"B", 8}, {"C", 8}}}, add_haswell},
    {Id::Gen8, 10, 4, 256, false, {{{"A", 36}, {"B", 8}, {"C", 8}}}, add_gen8},
    {Id::XeHpg, 12, 6, 256, false, {{{"A", 38}, {"B", 8}, {"C", 8}}}, add_xe_hpg},
    {Id::Media, 14, 10, 128, true, {{{"A", 8}, {"B", 8}, {"C", 8}}}, add_media},
    {Id::Xe2, 0, 11, 576, true, {{{"PEC", 64}}}, add_xe2},
};

}  // namespace

const ReportLayout& ReportLayout::of(Id id) { return kLayouts[static_cast<size_t>(id)]; }

const ReportLayout* ReportLayout::find(Driver driver, uint32_t format) {
  for (const ReportLayout& layout : kLayouts) {
    if (format != 0 && layout.format(driver) == format) return &layout;
  }
  return nullptr;
}

std::optional<uint32_t> ReportLayout::index_of(std::string_view bank, uint32_t number) const {
  if (bank == "GPU_TIME") return kTimeIndex;
  if (bank == "GPU_CLOCK" && has_clock()) return kClockIndex;
  uint32_t first = kClockIndex + 1;
  for (const Bank& own : banks) {
    if (own.name == bank && number < own.size) return first + number;
    first += own.size;
  }
  return std::nullopt;
}

std::vector<std::string> ReportLayout::raw_names() const {
  std::vector<std::string> names = {"GPU_TIME", has_clock() ? "GPU_CLOCK" : ""};
  for (const Bank& bank : banks) {
    for (uint32_t i = 0; i < bank.size; ++i) names.push_back(fmt::format("{}{}", bank.name, i));
  }
  return names;
}

std::string_view report_reason(uint32_t first_word, int graphics_version) {
  static constexpr std::string_view kReasons[] = {
      "timer",         "trigger1",           "trigger2",    "context-switch",
      "go-transition", "clock-ratio-change", "mmio-trigger"};
  constexpr int kFirstReasonBit = 19;
  if (graphics_version < 8) return kReasons[0];
  const int defined = graphics_version >= 12 ? 7 : graphics_version >= 9 ? 6 : 5;
  const int lowest = std::countr_zero(first_word >> kFirstReasonBit);
  return lowest < defined ? kReasons[lowest] : "unknown";
}

}  // namespace hotline::gpu::oa
