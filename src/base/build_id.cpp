#include "base/build_id.h"

#include <absl/strings/escaping.h>

#include <algorithm>

namespace hotline {

BuildId::BuildId(Bytes bytes) : size_(static_cast<uint8_t>(std::min(bytes.size(), kMaxSize))) {
  std::copy_n(bytes.begin(), size_, bytes_.begin());
  if (*this == BuildId()) size_ = 0;
}

std::string BuildId::hex() const {
  const std::string_view raw = as_text(bytes());
  return absl::BytesToHexString({raw.data(), raw.size()});
}

}  // namespace hotline
