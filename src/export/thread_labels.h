// Threads as viewers list them. With several hosts, an id alone no longer tells them apart.
#pragma once

#include <string>

#include "profile/profile.h"

namespace hotline::exports {

// "HOST " where the profile has several, else "".
inline std::string host_prefix(const Profile& profile, ThreadId thread) {
  const std::string& host = profile.host_of(thread);
  return host == profile.origin.host_name ? "" : host + " ";
}

}  // namespace hotline::exports
