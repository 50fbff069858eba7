// A page carries its data as named parts, each deflated and in base 64. No name or source text is
// ever part of its markup.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text_buffer.h"

namespace hotline::html {

struct Part {
  std::string name;
  std::string encoded;
};

Part pack(std::string name, std::string_view bytes);

// The whole file: the front end, then the parts.
void write_document(std::string_view title, std::span<const Part> parts, TextBuffer& out);

}  // namespace hotline::html
