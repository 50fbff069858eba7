// Room on disk for what does not fit in memory.
#pragma once

#include <string>

#include "base/file.h"

namespace hotline {

// A private file without a name, which goes when it is closed. It is in $TMPDIR, or else in
// /var/tmp, because /tmp is often itself in memory. On failure the descriptor is empty.
Descriptor open_temporary_file();

// The same in any folder. Where the file system can, it makes one that linkat() can name later.
Descriptor create_nameless_file(int folder);

// A name for a file in the making, which nobody can foresee. SQL engines pass over it.
std::string draft_name();
// Makes a private file of that name, open for reading and writing.
Descriptor create_draft(int folder, const std::string& name);

// What messages call such a file.
std::string name_of_temporary_file();

}  // namespace hotline
