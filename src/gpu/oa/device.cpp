#include "gpu/oa/device.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/names.h"
#include "base/words.h"

namespace hotline::gpu::oa {
namespace {

constexpr size_t kMaxSlices = 64;
constexpr size_t kMaxSubslices = 1024;
constexpr size_t kMaxEusPerSubslice = 256;
constexpr size_t kCoresPerSlice = 4;

template <size_t Size>
std::string_view padded_text(const std::array<char, Size>& field) {
  return {field.begin(), std::ranges::find(field, '\0')};
}

std::optional<uint64_t> unless_zero(uint64_t value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

}  // namespace

Topology::Topology(Bytes record)
    : record_(record.begin(), record.end()),
      header_(ByteReader(record, "the topology record").read<TopologyHeader>()) {
  if (header_.max_slices > kMaxSlices || header_.max_subslices > kMaxSubslices ||
      header_.max_eus_per_subslice > kMaxEusPerSubslice) {
    fail("the topology record describes no real GPU");
  }
  for (size_t slice = 0; slice < header_.max_slices; ++slice) {
    for (size_t subslice = 0; subslice < header_.max_subslices; ++subslice) {
      if (!has_subslice(slice, subslice)) continue;
      subslices_.emplace_back(slice, subslice);
      const size_t eus =
          header_.eu_offset + (slice * header_.max_subslices + subslice) * header_.eu_stride;
      for (size_t eu = 0; eu < header_.max_eus_per_subslice; ++eu)
        eu_count_ += bit(eus, eu) ? 1 : 0;
    }
  }
}

bool Topology::bit(size_t mask_offset, size_t index) const {
  const size_t at = sizeof header_ + mask_offset + index / 8;
  return at < record_.size() && (static_cast<unsigned>(record_[at]) >> index % 8 & 1) != 0;
}

bool Topology::has_slice(size_t slice) const { return slice < header_.max_slices && bit(0, slice); }

bool Topology::has_subslice(size_t slice, size_t subslice) const {
  return has_slice(slice) && subslice < header_.max_subslices &&
         bit(header_.subslice_offset + slice * header_.subslice_stride, subslice);
}

// "GtSlice1", "GtSlice1XeCore2" or "GtXeCore6".
std::optional<uint64_t> Topology::presence(std::string_view name) const {
  std::vector<size_t> numbers;
  for (const std::string_view digits : split_words(name, "GtSliceXCorDuabs")) {
    const auto number = parse_number<uint16_t>(digits);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() == 1 && name.starts_with("GtSlice")) return has_slice(numbers[0]);
  if (numbers.size() == 1) numbers = {numbers[0] / kCoresPerSlice, numbers[0] % kCoresPerSlice};
  if (numbers.size() != 2) return std::nullopt;
  // From DG2 on, the kernel lists all cores under one slice.
  const bool is_flat = std::ranges::all_of(subslices_, [](auto place) { return place.first == 0; });
  return is_flat ? has_subslice(0, numbers[0] * kCoresPerSlice + numbers[1])
                 : has_subslice(numbers[0], numbers[1]);
}

std::optional<uint64_t> Topology::variable(std::string_view name, int graphics_version) const {
  uint64_t slice_mask = 0;
  for (size_t slice = 0; slice < kMaxSlices; ++slice)
    slice_mask |= uint64_t{has_slice(slice)} << slice;
  if (is_one_of(name, {"SliceMask", "GtSliceMask", "XeCoreMask", "GtXeCoreMask"}))
    return slice_mask;
  if (is_one_of(name, {"EuSlicesTotalCount", "SliceTotalCount"})) {
    return unless_zero(std::popcount(slice_mask));
  }
  if (is_one_of(name, {"EuCoresTotalCount", "VectorEngineTotalCount"}))
    return unless_zero(eu_count_);
  if (is_one_of(name, {"EuSubslicesTotalCount", "EuDualSubslicesTotalCount", "XeCoreTotalCount"})) {
    return unless_zero(subslices_.size());
  }
  if (is_one_of(name,
                {"SubsliceMask", "DualSubsliceMask", "GtSubsliceMask", "GtDualSubsliceMask"})) {
    uint64_t mask = 0;
    for (const auto& [slice, subslice] : subslices_) {
      const size_t index = slice * (graphics_version >= 11 ? 8 : 3) + subslice;
      if (index < 64) mask |= uint64_t{1} << index;
    }
    return mask;
  }
  return name.starts_with("Gt") ? presence(name) : std::nullopt;
}

std::string_view Device::set_symbol() const { return padded_text(record.set_symbol); }

std::string_view Device::set_guid() const { return padded_text(record.set_guid); }

std::string Device::name() const {
  return fmt::format("{} ({:#x})", platform.codename, record.pci_id);
}

// Where reports are stamped at twice that rate, recorders store the reports' 38.4 MHz. Those that
// are older than Linux 6.2 cannot ask for it, and store the clock's 19.2 MHz.
uint64_t Device::ticks_per_second() const {
  constexpr uint64_t kFastestClock = 30'000'000;
  return record.timestamp_hz >>
         (record.timestamp_hz > kFastestClock ? platform.timestamp_shift() : 0);
}

std::optional<uint64_t> Device::variable(std::string_view name) const {
  if (name == "GpuTimestampFrequency") return unless_zero(ticks_per_second());
  if (name == "GpuMinFrequency") return unless_zero(record.min_hz);
  if (name == "GpuMaxFrequency") return unless_zero(record.max_hz);
  if (name == "SkuRevisionId") return record.revision;
  if (name == "QueryMode") return 0;
  if (is_one_of(name, {"EuThreadsCount", "VectorEngineThreadsCount"})) {
    return unless_zero(platform.threads_per_eu);
  }
  return topology ? topology->variable(name, platform.graphics_version) : std::nullopt;
}

}  // namespace hotline::gpu::oa
