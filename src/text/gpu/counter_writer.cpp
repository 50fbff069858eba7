#include "text/gpu/counter_writer.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>

#include "base/json_writer.h"
#include "base/printable.h"

namespace hotline::text {
namespace {

using formula::Value;

// Labels and digits are copied in blocks, which may run past their ends by this much.
constexpr size_t kBlock = 32;
constexpr size_t kLongestValue = 330;  // A double has up to 309 digits before its point.
constexpr uint64_t kEightDigits = 100'000'000;
constexpr uint64_t kZeros = 0x3030303030303030;

// The digits of 0 to 9999, one to a byte, in reading order.
constexpr std::array<uint32_t, 10'000> kDigitGroups = [] {
  std::array<uint32_t, 10'000> groups{};
  for (uint32_t n = 0; n < groups.size(); ++n) {
    groups[n] = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
  }
  return groups;
}();

uint64_t eight_digits(uint32_t number) {
  return kDigitGroups[number / 10'000] | uint64_t{kDigitGroups[number % 10'000]} << 32;
}

char* put_digits(char* at, uint64_t digits, int skipped) {
  const uint64_t text = (digits | kZeros) >> skipped * 8;
  std::memcpy(at, &text, sizeof text);
  return at + 8 - skipped;
}

char* put_short(char* at, uint32_t number) {
  const uint64_t digits = eight_digits(number);
  return put_digits(at, digits, std::countr_zero(digits | uint64_t{1} << 56) / 8);
}

[[gnu::noinline]] char* put_unusual(char* at, Value value, Format format) {
  if (value.is_integer()) return fmt::format_to(at, "{}", value.integer());
  if (!value.is_known()) {
    const std::string_view text = format == Format::Text   ? "unknown"
                                  : format == Format::Json ? "null"
                                                           : "";
    return at + text.copy(at, text.size());
  }
  char* const end = at + kLongestValue;
  return format == Format::Json
             ? std::to_chars(at, end, value.real()).ptr
             : std::to_chars(at, end, value.real(), std::chars_format::fixed, 6).ptr;
}

[[gnu::always_inline]] inline char* put_value(char* at, Value value, Format format) {
  if (value.is_integer()) {
    const auto number = static_cast<__uint128_t>(value.integer());
    if (number < kEightDigits) return put_short(at, number);
    if (number < kEightDigits * kEightDigits) {
      const auto narrow = static_cast<uint64_t>(number);
      return put_digits(put_short(at, narrow / kEightDigits), eight_digits(narrow % kEightDigits),
                        0);
    }
  } else if (value.is_known() && format != Format::Json && !std::signbit(value.real()) &&
             value.real() < 1e6) {
    // The product is off by less than 10^-3, which can matter only next to a tie.
    const double scaled = value.real() * 1e6;
    const auto rounded = static_cast<int64_t>(scaled + 0.499);
    if (rounded == static_cast<int64_t>(scaled + 0.501)) {
      at = put_short(at, static_cast<uint64_t>(rounded) / 1'000'000);
      *at++ = '.';
      return put_digits(at, eight_digits(static_cast<uint64_t>(rounded) % 1'000'000), 2);
    }
  }
  return put_unusual(at, value, format);
}

}  // namespace

CounterWriter::CounterWriter(std::span<const gpu::oa::Counter> counters, Format format)
    : format_(format) {
  TextBuffer text;
  for (const gpu::oa::Counter& counter : counters) {
    const size_t offset = text.size();
    if (format == Format::Text) text.format("\n   {}: ", printable(counter.symbol));
    if (format == Format::Csv || (format == Format::Json && offset > 0)) text.put(',');
    if (format == Format::Json) JsonWriter(text).key(counter.symbol);
    labels_.push_back({offset, text.size() - offset});
  }
  text.repeat(' ', kBlock);
  label_text_ = text.view();
  line_.resize(label_text_.size() + counters.size() * kLongestValue);
}

void CounterWriter::write(const gpu::oa::Row& row, TextBuffer& out) {
  char* at = line_.data();
  const char* const label_text = label_text_.data();
  const Format format = format_;
  size_t counter = 0;
  for (const Label label : labels_) {
    std::memcpy(at, label_text + label.offset, kBlock);
    for (size_t done = kBlock; done < label.size; done += kBlock) {
      std::memcpy(at + done, label_text + label.offset + done, kBlock);
    }
    at = put_value(at + label.size, row.value(counter++), format);
  }
  out.put({line_.data(), at});
}

std::string counter_text(Value value) {
  char text[kLongestValue];
  return {text, put_value(text, value, Format::Text)};
}

}  // namespace hotline::text
