// The page for a comparison: a differential flame graph beside the rows that changed.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/comparison.h"
#include "base/function_ref.h"
#include "base/text_buffer.h"

namespace hotline::html {

struct DiffPageContent {
  const analysis::Comparison& comparison;  // With its tree.
  const analysis::ComparedEvent& event;
  FunctionRef<std::string(const analysis::RowLabel&)> name_of;
  std::string title;
  std::vector<std::string> notes;
};

void write_diff_page(const DiffPageContent& content, TextBuffer& out);

}  // namespace hotline::html
