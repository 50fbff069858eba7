// The small tables around a listing. Each appends nothing where it would have no rows.
#pragma once

#include "text/annotation/style.h"

namespace hotline::text {

void put_hot_lines(TextBuffer& out, const analysis::Annotation& annotation,
                   const AnnotationStyle& style, std::string_view module_path);
void put_paths(TextBuffer& out, const analysis::Annotation& annotation);
void put_loops(TextBuffer& out, const analysis::Annotation& annotation,
               const AnnotationStyle& style);

}  // namespace hotline::text
