// Names may hold any bytes, and XML, protobuf and SQL engines refuse a file for one that is amiss.
#pragma once

#include <string>
#include <string_view>

namespace hotline::exports {

// Valid UTF-8: what is not becomes U+FFFD, as in our JSON.
std::string well_formed(std::string_view text);

}  // namespace hotline::exports
