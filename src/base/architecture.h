// The processor family of a recording or a binary.
#pragma once

#include <cstdint>

namespace hotline {

enum class Architecture : uint8_t { Other, X86, Amd64, Arm, Aarch64 };

#if defined(__x86_64__)
constexpr Architecture kHostArchitecture = Architecture::Amd64;
#elif defined(__aarch64__)
constexpr Architecture kHostArchitecture = Architecture::Aarch64;
#else
constexpr Architecture kHostArchitecture = Architecture::Other;
#endif

}  // namespace hotline
