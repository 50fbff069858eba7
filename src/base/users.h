// Which users this process trusts, and what another user could do with a file.
#pragma once

#include <sys/stat.h>

#include <optional>

namespace hotline {

// Stands for a user of whom nothing is known, and who is in no group.
inline constexpr uid_t kAnyUser = static_cast<uid_t>(-1);

struct Account {
  uid_t user;
  gid_t group;
};

// Who ran sudo, if that is how we came to be root.
std::optional<Account> sudo_caller();

// Ourselves, root, and the caller of sudo.
bool is_trusted(uid_t user);

// Whether the mode of `file` grants `wanted` (R_OK, W_OK and X_OK) to `user`, or is theirs to
// change. Root's privilege does not count.
bool mode_allows(const struct stat& file, uid_t user, int wanted);

}  // namespace hotline
