// Writes the annotations of many functions in one format. They are made and rendered in parallel,
// and only a few are in memory at a time.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/annotation/annotator.h"
#include "base/output.h"
#include "text/annotation/style.h"

namespace hotline::text {

enum class AnnotationFormat : uint8_t { Text, Json, Csv };

// JSON and CSV are whole documents, so call it once for those.
void write_annotations(Output& out, const Profile& profile, const analysis::Annotator& annotator,
                       std::span<const FunctionId> functions, AnnotationFormat format,
                       const AnnotationStyle& style);

}  // namespace hotline::text
