// The GPU that made a recording, and the facts about it that equations use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/oa/file_format.h"
#include "gpu/oa/platform.h"

namespace hotline::gpu::oa {

// Which slices, subslices and execution units (EUs) the chip has.
class Topology {
 public:
  // The payload of a topology record.
  explicit Topology(Bytes record);

  Bytes record() const { return record_; }
  // "EuCoresTotalCount", "SliceMask", "GtSlice0XeCore2" and the like.
  std::optional<uint64_t> variable(std::string_view name, int graphics_version) const;

 private:
  bool bit(size_t mask_offset, size_t index) const;
  bool has_slice(size_t slice) const;
  bool has_subslice(size_t slice, size_t subslice) const;
  std::optional<uint64_t> presence(std::string_view name) const;

  std::vector<std::byte> record_;
  TopologyHeader header_;
  std::vector<std::pair<size_t, size_t>> subslices_;  // Those that are there, with their slices.
  uint64_t eu_count_ = 0;
};

struct Device {
  Driver driver = Driver::I915;
  DeviceRecord record;
  Platform platform;
  std::optional<Topology> topology;

  std::string_view set_symbol() const;
  std::string_view set_guid() const;
  // Of the clock that is correlated, in which stretches count. 0 if the file does not tell.
  uint64_t ticks_per_second() const;
  // "tigerlake (0x9a49)"
  std::string name() const;
  // The value of an equation's $NAME, if it is one of the device and the recording holds it.
  std::optional<uint64_t> variable(std::string_view name) const;
};

}  // namespace hotline::gpu::oa
