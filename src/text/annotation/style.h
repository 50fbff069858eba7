// The choices that shape an annotation's text, and the cells that its parts share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/annotation/annotation.h"
#include "text/annotation/columns.h"

namespace hotline::text {

// Generated and minified sources have lines that would repeat a whole file for each instruction.
constexpr size_t kLongestSourceLine = 400;

enum class SampleFigure : uint8_t { Percent, Samples, Period };

struct AnnotationStyle {
  bool marks_jumps = false;  // perf's --stdio2.
  SampleFigure figure = SampleFigure::Percent;
  analysis::ShareKind share;
  bool shows_source = true;
  bool shows_hot_lines = false;
  bool shows_cycle_range = false;
  bool full_paths = false;
  std::string inlined;  // If not empty, only the code of this inlined function is listed.
};

// One column for each event. weight_of(row, event) gives the samples of a cell.
void add_event_columns(FigureColumns& columns, const analysis::Annotation& annotation,
                       const AnnotationStyle& style,
                       FunctionRef<const analysis::Weight&(size_t, size_t)> weight_of);

// "file.c:12"
void put_source_place(TextBuffer& out, const analysis::SourceLevel& level,
                      const AnnotationStyle& style);

}  // namespace hotline::text
