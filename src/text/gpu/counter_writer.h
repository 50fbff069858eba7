// Writes each counter of a row behind its label. With -r this makes gigabytes, so it spells
// numbers itself, into a line of known size.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/text_buffer.h"
#include "gpu/oa/evaluator.h"
#include "text/format.h"

namespace hotline::text {

// For one thread.
class CounterWriter {
 public:
  CounterWriter(std::span<const gpu::oa::Counter> counters, Format format);

  // Text: "\n   Symbol: value" for each. CSV: ",value". JSON: the members of an object.
  void write(const gpu::oa::Row& row, TextBuffer& out);

 private:
  struct Label {
    size_t offset;
    size_t size;
  };

  Format format_;
  std::string label_text_;
  std::vector<Label> labels_;
  std::string line_;
};

// An integer in full, a real number as "%f" would print it, or "unknown".
std::string counter_text(formula::Value value);

}  // namespace hotline::text
