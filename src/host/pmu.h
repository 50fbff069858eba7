// A performance monitoring unit as /sys/bus/event_source/devices describes it. Formats and aliases
// are read when they are asked for: a large server has thousands.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/system.h"

namespace hotline::host {

// A named event, such as "energy-pkg" or "rcs0-busy".
struct PmuAlias {
  std::string terms;  // "event=0x3c,umask=0x1"
  std::string unit;
  double scale = 1;          // A count times this is in `unit`.
  bool per_package = false;  // Every CPU of a die reads the same counter.
  bool snapshot = false;     // It reads a level, not a running total.
};

class Pmu {
 public:
  static std::vector<std::string> names(const System& system);
  static std::optional<Pmu> find(const System& system, std::string_view name);
  // Those that count cycles and instructions: several on a hybrid CPU, none in most virtual
  // machines. Large cores come first.
  static std::vector<Pmu> cores(const System& system);

  const std::string& name() const { return name_; }
  uint32_t type() const { return type_; }
  bool is_core() const { return is_core_; }
  // It watches a socket or a device, never a task, and is opened on cpus() alone.
  bool is_uncore() const { return cpus_ && !is_core_; }
  // Nothing if it works on every CPU.
  const std::optional<std::vector<uint32_t>>& cpus() const { return cpus_; }

  std::vector<std::string> alias_names() const;
  // Letter case does not matter.
  std::optional<PmuAlias> alias(std::string_view name) const;
  std::vector<std::string> term_names() const;
  // A file of caps/, such as "max_precise" or "branches".
  std::optional<std::string> capability(std::string_view name) const;

  // Puts a term's value into its bits; "config", "config1" and "config2" are always terms. False
  // if there is no such term, and a UsageError if the value does not fit.
  bool set_term(perf_event_attr& attr, std::string_view term, uint64_t value) const;
  // Sets type and configuration from an alias's terms, but for those that it leaves open ("gt=?").
  void apply(perf_event_attr& attr, const PmuAlias& alias) const;

 private:
  Pmu(System system, std::string_view name) : system_(std::move(system)), name_(name) {}
  std::string file(std::string_view relative) const;

  System system_;
  std::string name_;
  uint32_t type_ = 0;
  bool is_core_ = false;
  std::optional<std::vector<uint32_t>> cpus_;
};

// Sets "config", "config1" or "config2". False for any other name.
bool set_config(perf_event_attr& attr, std::string_view name, uint64_t value);

// A term's value: decimal, or hexadecimal after 0x.
std::optional<uint64_t> parse_term_value(std::string_view text);

}  // namespace hotline::host
