// An annotation as text, in the layouts of `perf annotate --stdio` and `--stdio2`.
#pragma once

#include "profile/profile.h"
#include "text/annotation/style.h"

namespace hotline::text {

// The annotation has instructions.
void put_annotation(TextBuffer& out, const Profile& profile, const analysis::Annotation& annotation,
                    const AnnotationStyle& style);

}  // namespace hotline::text
