#include "export/unicode.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace hotline::exports {

std::string well_formed(std::string_view text) {
  using nlohmann::json;
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return std::string(text);
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace))
      .get<std::string>();
}

}  // namespace hotline::exports
