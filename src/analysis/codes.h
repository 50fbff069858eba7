// Gives each distinct Code of a grouping a small number, so that sums can live in plain arrays.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>

#include "analysis/keys.h"
#include "analysis/stacks/frames.h"

namespace hotline::analysis {

class Codes {
 public:
  Codes(const Profile& profile, const Grouping& grouping, StackView view);

  size_t size() const { return codes_.size(); }
  const Code& operator[](uint32_t number) const { return codes_[number]; }
  uint32_t number_of(const Code& code) const {
    return is_by_function_ ? code.function.value : numbers_.at(code);
  }

  // Where the self cost of a sample at this location goes.
  uint32_t of_sample(LocationId location) const { return whole_.at(location).front(); }
  // Stacks as code numbers.
  const Frames& frames() const { return expanded_ ? *expanded_ : whole_; }

 private:
  Frames number_frames(const Profile& profile, const Grouping& grouping, StackView view);

  bool is_by_function_;  // Then a number is a FunctionId.
  Column<Code> codes_;
  absl::flat_hash_map<Code, uint32_t> numbers_;
  Frames whole_;
  std::optional<Frames> expanded_;
};

}  // namespace hotline::analysis
