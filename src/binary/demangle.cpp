#include "binary/demangle.h"

#include <algorithm>
#include <cstring>

#define HAVE_DECL_BASENAME 1  // Or libiberty declares one that clashes with the C library's.
#include <libiberty/demangle.h>

namespace hotline::binary {
namespace {

// The demangler keeps its work on the stack, and substitutions can grow a name exponentially.
constexpr size_t kLongestSymbol = 8192;
constexpr size_t kLongestName = size_t{1} << 18;

struct NameTooLong {};

void append_piece(const char* piece, size_t size, void* opaque) {
  std::string& name = *static_cast<std::string*>(opaque);
  if (name.size() + size > kLongestName) throw NameTooLong();
  name.append(piece, size);
}

// Legacy Rust symbols are valid C++ ones that end in a hash.
bool may_be_rust(std::string_view symbol) {
  constexpr std::string_view kHash = "17h0123456789abcdefE";
  return symbol.starts_with("_R") ||
         (symbol.size() > kHash.size() && symbol.find("17h") != std::string_view::npos);
}

bool demangle_into(std::string& name, std::string_view symbol, int options) try {
  std::string mangled(symbol);
  if (may_be_rust(symbol) && rust_demangle_callback(mangled.c_str(), 0, append_piece, &name) != 0)
    return true;
  name.clear();
  mangled.resize(std::min(mangled.size(), mangled.find('.')));  // A clone's suffix.
  return cplus_demangle_v3_callback(mangled.c_str(), options | DMGL_NO_RECURSE_LIMIT, append_piece,
                                    &name) != 0;
} catch (const NameTooLong&) {
  return false;
}

std::string demangle_with(std::string_view symbol, int options) {
  const bool is_mangled = symbol.starts_with("_Z") || symbol.starts_with("_R");
  const std::string_view head = symbol.substr(0, symbol.find('@'));
  std::string name;
  if (!is_mangled || head.size() > kLongestSymbol || !demangle_into(name, head, options))
    return std::string(symbol);
  name += symbol.substr(head.size());
  return name;
}

}  // namespace

std::string demangle(std::string_view symbol) { return demangle_with(symbol, DMGL_NO_OPTS); }

std::string demangle_with_parameters(std::string_view symbol) {
  return demangle_with(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
}

}  // namespace hotline::binary
