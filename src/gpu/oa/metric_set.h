// Intel's metric definitions: the oa-*.xml files of Mesa and IGT. They are not part of hotline, and
// are looked for in the user's folder and then in the one that is installed with the program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formula/value.h"
#include "gpu/oa/device.h"

namespace hotline::gpu::oa {

struct CounterDefinition {
  std::string symbol;
  std::string name;
  std::string description;
  std::string unit;
  formula::Type type = formula::Type::Integer;
  std::string equation;
  std::string availability;  // An equation; empty if the counter always exists.
};

// Registers to write before recording.
struct RegisterList {
  std::string type;  // "NOA", "OA" or "FLEX"
  std::string availability;
  std::vector<uint32_t> addresses_and_values;
};

struct MetricSet {
  std::string symbol;
  std::string name;
  std::string guid;
  bool is_media = false;
  std::vector<CounterDefinition> counters;
  std::vector<RegisterList> registers;
};

// The set that was recorded: by its GUID, or else by its symbol. `user_folder` may be empty.
std::optional<MetricSet> find_recorded_set(const Device& device, const std::string& user_folder);

// The sets of the device's platform.
std::vector<MetricSet> platform_sets(const Device& device, const std::string& user_folder);

// What to tell a user who lacks them.
constexpr std::string_view kHowToGetDefinitions =
    "give --metrics-dir with an IGT or Mesa source tree, or run make with a network";

}  // namespace hotline::gpu::oa
