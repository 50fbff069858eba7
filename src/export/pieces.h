// Long outputs, rendered and compressed in parallel.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/output_rows.h"

namespace hotline::exports {

// Like write_rows(), but each piece is a gzip member. Members that follow each other make one
// stream.
void write_gzip_rows(Output& out, size_t count, size_t grain, RenderRows render);
void put_gzip(TextBuffer& out, std::string_view bytes);

// Each number's decimal digits and a comma, made once: lists of small numbers are then copied.
class NumberTexts {
 public:
  explicit NumberTexts(size_t count);

  // Separated by commas.
  void put_list(TextBuffer& out, std::span<const uint32_t> numbers) const;

 private:
  struct Text {
    char bytes[15];
    uint8_t size;
  };
  std::vector<Text> texts_;
};

}  // namespace hotline::exports
