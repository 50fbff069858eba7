// The id of each table in a Profile.
#pragma once

#include <cstdint>

#include "base/id.h"

namespace hotline {

using EventId = Id<struct EventTag>;
using ThreadId = Id<struct ThreadTag>;
using ModuleId = Id<struct ModuleTag>;
using LocationId = Id<struct LocationTag>;
using FunctionId = Id<struct FunctionTag>;
using SourceFileId = Id<struct SourceFileTag>;
using StackId = Id<struct StackTag>;

// Nanoseconds on the recording's clock.
using Time = uint64_t;

constexpr Time kNanosPerSecond = 1'000'000'000;
constexpr uint32_t kUnknownCpu = UINT32_MAX;

}  // namespace hotline
