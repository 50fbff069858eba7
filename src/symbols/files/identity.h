// Whether a file or kernel here is the one that was recorded, where no build id settles it.
#pragma once

#include <string>

#include "profile/profile.h"

namespace hotline::symbols {

// Why the open file is not known to be the recorded one; empty if it is. A file that `is_copy`,
// which the user vouches for with --symfs, is doubted only if it is the very file and has changed.
std::string doubt_about_file(int fd, const Module& module, const Origin& origin, bool is_copy);

// Whether the recording was made under the kernel that runs now. `build_id` may be empty.
bool is_running_kernel(const BuildId& build_id, const Origin& origin);

// Whether the recording was written on this host since it last started.
bool is_from_this_boot(const Origin& origin);

// The build id in a file of notes under /sys; empty if there is none.
BuildId build_id_in_sysfs(const std::string& path);

}  // namespace hotline::symbols
