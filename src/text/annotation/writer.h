// Writes the annotations of many functions in one format. They are made and rendered in parallel,
// and only a few are in memory at a time.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/annotation/annotator.h"
#include "base/output.h"
#include "text/annotation/style.h"
#include "text/format.h"

namespace hotline::text {

// JSON and CSV are whole documents, so call it once for those.
void write_annotations(Output& out, const Profile& profile, const analysis::Annotator& annotator,
                       std::span<const FunctionId> functions, Format format,
                       const AnnotationStyle& style);

}  // namespace hotline::text
