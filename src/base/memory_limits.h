// How much memory this process may use, which decides what goes to a temporary file instead.
#pragma once

#include <cstdint>

namespace hotline {

// The least of the machine's memory, the limit of our control group and `ulimit -d`. Mapped files
// do not count against these, as the kernel can drop their pages.
uint64_t memory_limit();

// `ulimit -v`, against which mapped files do count. UINT64_MAX if there is none.
uint64_t address_space_limit();

}  // namespace hotline
