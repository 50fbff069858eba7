// The two exceptions of the program. A message is one line that names the cause; the command line
// prints it and picks the exit status. Library code throws, and never prints or exits.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace hotline {

// The job cannot be done: exit status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The command was used wrongly: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> format, Args&&... args) {
  throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

// Throws "ACTION SUBJECT: <errno's text>", such as "cannot open x: Permission denied".
[[noreturn]] void fail_errno(std::string_view action, std::string_view subject);

}  // namespace hotline
