// An annotation for other programs. An unknown figure is null in JSON and an empty cell in CSV.
#pragma once

#include "profile/profile.h"
#include "text/annotation/style.h"

namespace hotline::text {

// One element of the "functions" array.
void put_annotation_json(TextBuffer& out, const Profile& profile,
                         const analysis::Annotation& annotation, const AnnotationStyle& style);

// A row for each instruction and event.
void put_annotation_csv_heading(TextBuffer& out);
void put_annotation_csv(TextBuffer& out, const Profile& profile,
                        const analysis::Annotation& annotation, const AnnotationStyle& style);

}  // namespace hotline::text
