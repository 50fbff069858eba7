// The events of a recording, and which of them a record belongs to.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "perfdata/format.h"

namespace hotline::perfdata {

struct Attribute {
  Attribute() = default;
  // From the bytes of any version of perf_event_attr, older or newer than the build's.
  explicit Attribute(Bytes bytes);

  perf_event_attr attr{};
  std::vector<std::byte> stored;  // As it was in the file, with the fields that `attr` lacks.
  std::vector<uint64_t> ids;      // One for each CPU and thread that it was opened on.
  std::string name;               // Empty if the recording does not tell.
  std::string unit;
  double scale = 1;

  bool samples(uint64_t field) const { return (attr.sample_type & field) != 0; }
};

// What the kernel appends to a record that is not a sample, as far as the event asked for it.
struct SampleId {
  int32_t pid = -1;
  int32_t tid = -1;
  uint64_t time = 0;
  std::optional<uint32_t> cpu;
  size_t event = 0;
};

class Attributes {
 public:
  static constexpr size_t kUnknown = SIZE_MAX;

  void add(Attribute attribute);

  size_t size() const { return all_.size(); }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }
  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }
  const Attribute& operator[](size_t event) const { return all_[event]; }
  Attribute& operator[](size_t event) { return all_[event]; }

  // These give an event's index, or kUnknown.
  size_t event_of_id(uint64_t id) const;
  size_t event_of_sample(Record sample) const {
    return all_.size() == 1 ? 0 : look_up_sample(sample);
  }

  // For a kernel record other than a sample.
  SampleId sample_id_of(Record record) const;

 private:
  size_t look_up_sample(Record sample) const;

  std::vector<Attribute> all_;
  absl::flat_hash_map<uint64_t, size_t> event_by_id_;
};

}  // namespace hotline::perfdata
