#include "base/users.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <vector>

#include "base/words.h"

namespace hotline {
namespace {

std::optional<uint32_t> id_in_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? parse_number<uint32_t>(text) : std::nullopt;
}

bool is_in_group(uid_t user, gid_t group) {
  if (user == kAnyUser) return false;
  if (user == ::geteuid()) return group == ::getegid() || ::group_member(group) != 0;
  passwd account{};
  passwd* found = nullptr;
  std::vector<char> text(size_t{16} << 10);
  ::getpwuid_r(user, &account, text.data(), text.size(), &found);
  std::vector<gid_t> groups(NGROUPS_MAX);
  int count = NGROUPS_MAX;
  return found != nullptr &&
         ::getgrouplist(account.pw_name, account.pw_gid, groups.data(), &count) > 0 &&
         std::count(groups.begin(), groups.begin() + count, group) > 0;
}

}  // namespace

std::optional<Account> sudo_caller() {
  const std::optional<uint32_t> user = id_in_environment("SUDO_UID");
  const std::optional<uint32_t> group = id_in_environment("SUDO_GID");
  if (::geteuid() != 0 || !user || !group) return std::nullopt;
  return Account{*user, *group};
}

bool is_trusted(uid_t user) {
  if (user == 0 || user == ::geteuid()) return true;
  const std::optional<Account> caller = sudo_caller();
  return caller && caller->user == user;
}

bool mode_allows(const struct stat& file, uid_t user, int wanted) {
  if (file.st_uid == user) return true;
  const auto grants = [&](int shift) { return (~(file.st_mode >> shift) & wanted) == 0; };
  const bool to_group = grants(3);
  const bool to_others = grants(0);
  // Looking a group up can mean asking a server, so it is done only where it matters.
  return to_group != to_others && is_in_group(user, file.st_gid) ? to_group : to_others;
}

}  // namespace hotline
