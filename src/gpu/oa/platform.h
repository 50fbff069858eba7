// What a PCI id says about an Intel GPU.
#pragma once

#include <cstdint>
#include <string_view>

#include "gpu/oa/layout.h"

namespace hotline::gpu::oa {

struct Platform {
  std::string_view codename;  // As IGT prints it.
  int graphics_version = 0;
  std::string_view metrics;  // The NAME of oa-NAME.xml; empty if none is known.
  ReportLayout::Id layout = ReportLayout::Id::Gen8;  // Of its render unit.
  int threads_per_eu = 0;                            // 0 if unknown.

  static const Platform* find(uint32_t pci_id);
  // For a GPU that is newer than our table.
  static Platform guess(const ReportLayout& layout, Driver driver);

  // DG2 and Meteor Lake stamp reports at twice the rate of the clock that is correlated.
  int timestamp_shift() const { return layout == ReportLayout::Id::XeHpg ? 1 : 0; }
  // A bit of a report's first word that must be set for its context to count; 0 if it always does.
  uint32_t context_valid_bit() const {
    return graphics_version >= 12 ? 0 : graphics_version == 8 ? 1 << 25 : 1 << 16;
  }
};

}  // namespace hotline::gpu::oa
