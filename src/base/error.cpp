#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace hotline {

void fail_errno(std::string_view action, std::string_view subject) {
  const int code = errno;
  fail("{} {}: {}", action, subject, std::generic_category().message(code));
}

}  // namespace hotline
