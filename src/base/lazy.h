// A value that is made when first asked for, once, by whichever thread comes first.
#pragma once

#include <mutex>
#include <optional>

namespace hotline {

template <typename T>
class Lazy {
 public:
  // Every caller must pass a `make` that gives the same result.
  template <typename Make>
  const T& get(Make make) const {
    std::call_once(once_, [&] { value_.emplace(make()); });
    return *value_;
  }

 private:
  mutable std::once_flag once_;
  mutable std::optional<T> value_;
};

}  // namespace hotline
