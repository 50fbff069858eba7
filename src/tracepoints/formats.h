// The tracepoint descriptions that a recording carries: copies of tracefs's `format` files.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace hotline::tracepoints {

struct Format {
  std::string_view system;
  std::string_view text;
};

struct Formats {
  // Borrows the bytes. Of damaged ones it keeps what precedes the damage.
  explicit Formats(Bytes tracing_data);

  // Such as "sched:sched_switch"; empty if the id is not described.
  std::string name_of(uint64_t id) const;

  std::map<uint64_t, Format> by_id;
  int long_size = 8;
  std::string_view kernel_strings;  // The text behind the pointers that some fields hold.
};

}  // namespace hotline::tracepoints
