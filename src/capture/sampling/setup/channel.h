// Each CPU has a ring for each kind of record, so that a flood of one kind cannot displace another.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hotline::capture {

enum class Channel : uint8_t {
  Samples,     // Of the events that the user chose.
  Tasks,       // Mappings, names, forks and exits.
  Switches,    // When a thread leaves a CPU, and returns.
  WaitStacks,  // Its stack as it leaves.
};

constexpr std::array kChannels = {Channel::Samples, Channel::Tasks, Channel::Switches,
                                  Channel::WaitStacks};

template <typename T>
struct PerChannel {
  std::array<T, kChannels.size()> values{};

  T& operator[](Channel channel) { return values[static_cast<size_t>(channel)]; }
  const T& operator[](Channel channel) const { return values[static_cast<size_t>(channel)]; }
};

}  // namespace hotline::capture
