#include "text/annotation/style.h"

#include <array>

#include "base/path.h"
#include "base/printable.h"

namespace hotline::text {

void add_event_columns(FigureColumns& columns, const analysis::Annotation& annotation,
                       const AnnotationStyle& style,
                       FunctionRef<const analysis::Weight&(size_t, size_t)> weight_of) {
  constexpr auto kTitles = std::to_array<std::string_view>({"Percent", "Samples", "Period"});
  for (size_t event = 0; event < annotation.events.size(); ++event) {
    const auto render = [&](size_t row, TextBuffer& out) {
      const analysis::Weight& weight = weight_of(row, event);
      if (weight.samples == 0) {
        if (!style.marks_jumps) out.put(style.figure == SampleFigure::Percent ? "0.00" : "0");
      } else if (style.figure == SampleFigure::Percent) {
        out.fixed(annotation.events[event].share(weight, style.share), 2);
      } else {
        out.decimal(style.figure == SampleFigure::Samples ? weight.samples : weight.period);
      }
    };
    columns.add(kTitles[static_cast<size_t>(style.figure)], render);
  }
}

void put_source_place(TextBuffer& out, const analysis::SourceLevel& level,
                      const AnnotationStyle& style) {
  const std::string_view file = level.file.empty() ? "??" : level.file;
  out.put(printable(style.full_paths ? file : base_name(file)));
  out.put(':');
  level.line == 0 ? out.put('?') : out.decimal(level.line);
}

}  // namespace hotline::text
