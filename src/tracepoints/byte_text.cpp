#include "tracepoints/byte_text.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <vector>

namespace hotline::tracepoints {
namespace {

bool has(std::string_view letters, char letter) {
  return letters.find(letter) != std::string_view::npos;
}

std::vector<std::byte> first_of(Bytes bytes, size_t count, bool is_reversed) {
  std::vector<std::byte> taken(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(count));
  if (is_reversed) std::ranges::reverse(taken);
  return taken;
}

// `style` is the whole suffix: "I4", "i6" without separators or with zeros, "I6c" shortened.
bool put_ip(int family, std::string_view style, Bytes bytes, TextBuffer& out) {
  const size_t size = family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr);
  if (bytes.size() < size) return false;
  if (family == AF_INET) {
    const auto address = first_of(bytes, size, has(style, 'h') || has(style, 'l'));
    for (size_t i = 0; i < size; ++i) {
      if (i > 0) out.put('.');
      out.decimal(std::to_integer<int>(address[i]), style[0] == 'i' ? 3 : 0, '0');
    }
  } else if (style[0] == 'I' && has(style, 'c')) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    out.put(::inet_ntop(family, bytes.data(), text.data(), text.size()));
  } else {
    for (size_t i = 0; i < size; i += 2) {
      if (i > 0 && style[0] == 'I') out.put(':');
      put_hex(bytes.subspan(i, 2), "", out);
    }
  }
  return true;
}

bool put_socket_address(std::string_view style, Bytes bytes, TextBuffer& out) {
  if (bytes.size() < offsetof(sockaddr_in6, sin6_addr)) return false;
  const auto family = load<sa_family_t>(bytes.data());
  if (family != AF_INET && family != AF_INET6) {
    out.put("(einval)");
    return true;
  }
  const bool has_brackets = family == AF_INET6 && has(style, 'p');
  if (has_brackets) out.put('[');
  const size_t start =
      family == AF_INET ? offsetof(sockaddr_in, sin_addr) : offsetof(sockaddr_in6, sin6_addr);
  if (!put_ip(family, style, bytes.subspan(start), out)) return false;
  if (has_brackets) out.put(']');
  const auto port = load<uint16_t>(&bytes[offsetof(sockaddr_in, sin_port)]);
  if (has(style, 'p')) out.format(":{}", ntohs(port));
  return true;
}

bool put_uuid(std::string_view style, Bytes bytes, TextBuffer& out) {
  constexpr size_t kGroups[] = {4, 2, 2, 2, 6};
  if (bytes.size() < 16) return false;
  for (size_t group = 0; group < std::size(kGroups); ++group) {
    if (group > 0) out.put('-');
    const bool is_reversed = group < 3 && (has(style, 'l') || has(style, 'L'));
    for (const std::byte byte : first_of(bytes, kGroups[group], is_reversed)) {
      const int value = std::to_integer<int>(byte);
      has(style, 'B') || has(style, 'L') ? out.format("{:02X}", value) : out.hex(value, 2, '0');
    }
    bytes = bytes.subspan(kGroups[group]);
  }
  return true;
}

}  // namespace

void put_hex(Bytes bytes, std::string_view separator, TextBuffer& out) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0) out.put(separator);
    out.hex(std::to_integer<uint8_t>(bytes[i]), 2, '0');
  }
}

void put_bitmask(Bytes mask, TextBuffer& out) {
  for (size_t i = mask.size(); i-- > 0;) {
    put_hex(mask.subspan(i, 1), "", out);
    if (i > 0 && i % 4 == 0) out.put(',');
  }
}

void put_bit_list(Bytes mask, TextBuffer& out) {
  const auto is_set = [&](size_t bit) {
    return bit < mask.size() * 8 && (std::to_integer<int>(mask[bit / 8]) >> bit % 8 & 1) != 0;
  };
  const size_t start = out.size();
  for (size_t bit = 0; bit < mask.size() * 8; ++bit) {
    if (!is_set(bit)) continue;
    if (out.size() > start) out.put(',');
    out.decimal(bit);
    if (!is_set(bit + 1)) continue;
    while (is_set(bit + 1)) ++bit;
    out.format("-{}", bit);
  }
}

bool prints_pointee(std::string_view suffix) { return suffix.find_first_of("IiMmUhb") == 0; }

bool put_pointee(std::string_view suffix, Bytes bytes, TextBuffer& out) {
  constexpr size_t kMacSize = 6;
  if (suffix[0] == 'U') return put_uuid(suffix, bytes, out);
  if (suffix[0] == 'I' || suffix[0] == 'i') {
    if (has(suffix, 'S')) return put_socket_address(suffix, bytes, out);
    return put_ip(has(suffix, '6') ? AF_INET6 : AF_INET, suffix, bytes, out);
  }
  if (suffix[0] == 'b') {
    has(suffix, 'l') ? put_bit_list(bytes, out) : put_bitmask(bytes, out);
  } else if (suffix[0] == 'h') {
    put_hex(bytes, suffix == "hC" ? ":" : suffix == "hD" ? "-" : suffix == "hN" ? "" : " ", out);
  } else {
    if (bytes.size() < kMacSize) return false;
    const std::string_view separator = suffix[0] == 'm' ? "" : has(suffix, 'F') ? "-" : ":";
    put_hex(first_of(bytes, kMacSize, has(suffix, 'R')), separator, out);
  }
  return true;
}

}  // namespace hotline::tracepoints
