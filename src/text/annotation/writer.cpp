#include "text/annotation/writer.h"

#include "base/error.h"
#include "base/parallel.h"
#include "text/annotation/data.h"
#include "text/annotation/listing.h"

namespace hotline::text {
namespace {

// Pieces of about equal size keep every thread busy, although they are written in order. Large ones
// share the reading of debug information, and take more memory.
std::vector<size_t> piece_starts(const Profile& profile, std::span<const FunctionId> functions) {
  uint64_t total = 0;
  for (const FunctionId function : functions) total += profile.functions[function].size;
  const uint64_t most = std::clamp<uint64_t>(total / pipeline_slots(), 16 << 10, 128 << 10);
  std::vector<size_t> starts;
  uint64_t bytes = most;
  for (size_t index = 0; index < functions.size(); ++index) {
    if (bytes >= most) {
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
                       std::span<const FunctionId> functions, Format format,
                       const AnnotationStyle& style) {
  if (format == Format::Json) out.put("{\"functions\":[");
  if (format == Format::Csv) put_annotation_csv_heading(out);
  const std::vector<size_t> starts = piece_starts(profile, functions);
  out.write_pieces(starts.size() - 1, [&](size_t piece, TextBuffer& text) {
    const auto some = functions.subspan(starts[piece], starts[piece + 1] - starts[piece]);
    for (const analysis::Annotation& annotation : annotator.annotate(some)) {
      if (!annotation.problem.empty()) {
        fail("cannot annotate {}: {}", profile.functions[annotation.function].name,
             annotation.problem);
      }
      if (format == Format::Text) {
        put_annotation(text, profile, annotation, style);
      } else if (format == Format::Csv) {
        put_annotation_csv(text, profile, annotation, style);
      } else {
        text.put(annotation.function == functions.front() ? "\n" : ",\n");
        put_annotation_json(text, profile, annotation, style);
      }
    }
  });
  if (format == Format::Json) out.put("\n]}\n");
}

}  // namespace hotline::text
