// Room on disk for what does not fit in memory.
#pragma once

#include <string>

#include "base/file.h"

namespace hotline {

// $TMPDIR, or else /var/tmp, because /tmp is often itself in memory.
std::string temporary_folder();

// A private file without a name, which goes when it is closed. On failure the descriptor is empty
// and errno is set.
Descriptor open_temporary_file();

}  // namespace hotline
