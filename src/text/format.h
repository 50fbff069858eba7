// The forms in which nearly every command can write its result.
#pragma once

#include <cstdint>

namespace hotline::text {

enum class Format : uint8_t { Text, Json, Csv };

}  // namespace hotline::text
