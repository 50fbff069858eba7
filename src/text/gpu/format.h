// The forms in which the GPU commands write their results.
#pragma once

#include <cstdint>

namespace hotline::text {

enum class GpuFormat : uint8_t { Text, Json, Csv };

}  // namespace hotline::text
