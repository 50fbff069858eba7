// Ids that every host arrives at on its own: hashes of what they stand for. Users join tables that
// different versions wrote, so what goes into a hash must never change.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "profile/profile.h"

namespace hotline::exports {

// A hash in 13 letters and digits. The first is a letter, so that no reader takes it for a number.
class IdText {
 public:
  explicit IdText(uint64_t id = 0);
  std::string_view view() const { return {letters_.data(), letters_.size()}; }

 private:
  std::array<char, 13> letters_;
};

// Of the module's build id, or else its name; the function's signature; and whether it is inlined.
uint64_t function_id(const Module& module, const Function& function, std::string_view signature);

// Of its functions' ids, root first.
uint64_t stack_id(std::span<const uint64_t> functions);

// Of the host, the command and the samples' number and times; not of the file's name.
uint64_t recording_id(const Profile& profile);

}  // namespace hotline::exports
