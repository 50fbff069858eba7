// The code that every wait passes through, and that so says nothing of its cause.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "profile/code.h"

namespace hotline::analysis {

// The kernel, the loader, and the C and C++ libraries.
inline bool is_runtime(const Module& module) {
  constexpr auto kLibraries =
      std::to_array<std::string_view>({"libc.so", "libc-2.", "libpthread", "libstdc++", "libc++",
                                       "ld-linux", "ld-2.", "ld-musl", "[vdso]"});
  const auto is_it = [&](std::string_view library) { return module.name.starts_with(library); };
  return module.privilege != Privilege::User || std::ranges::any_of(kLibraries, is_it);
}

}  // namespace hotline::analysis
