#include "text/annotation/writer.h"

#include "base/error.h"
#include "text/annotation/data.h"
#include "text/annotation/listing.h"

namespace hotline::text {
namespace {

// Pieces of about equal size keep every thread busy, although they are written in order.
std::vector<size_t> piece_starts(const Profile& profile, std::span<const FunctionId> functions) {
  constexpr uint64_t kBytesOfCode = 16 << 10;
  std::vector<size_t> starts;
  uint64_t bytes = kBytesOfCode;
  for (size_t index = 0; index < functions.size(); ++index) {
    if (bytes >= kBytesOfCode) {
      starts.push_back(index);
      bytes = 0;
    }
    bytes += profile.functions[functions[index]].size;
  }
  starts.push_back(functions.size());
  return starts;
}

}  // namespace

void write_annotations(Output& out, const Profile& profile, const analysis::Annotator& annotator,
                       std::span<const FunctionId> functions, AnnotationFormat format,
                       const AnnotationStyle& style) {
  if (format == AnnotationFormat::Json) out.put("{\"functions\":[");
  if (format == AnnotationFormat::Csv) put_annotation_csv_heading(out);
  const std::vector<size_t> starts = piece_starts(profile, functions);
  out.write_pieces(starts.size() - 1, [&](size_t piece, TextBuffer& text) {
    for (size_t index = starts[piece]; index < starts[piece + 1]; ++index) {
      const analysis::Annotation annotation = annotator.annotate(functions[index]);
      if (!annotation.problem.empty()) {
        fail("cannot annotate {}: {}", profile.functions[functions[index]].name,
             annotation.problem);
      }
      if (format == AnnotationFormat::Text) {
        put_annotation(text, profile, annotation, style);
      } else if (format == AnnotationFormat::Csv) {
        put_annotation_csv(text, profile, annotation, style);
      } else {
        text.put(index == 0 ? "\n" : ",\n");
        put_annotation_json(text, profile, annotation, style);
      }
    }
  });
  if (format == AnnotationFormat::Json) out.put("\n]}\n");
}

}  // namespace hotline::text
