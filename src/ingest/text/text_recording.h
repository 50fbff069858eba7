// Recordings that have already been turned into text: the output of `perf script`, and folded
// stacks. They bring their own names, so no binary is opened.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/progress.h"
#include "profile/profile.h"

namespace hotline::ingest {

enum class TextFormat : uint8_t { Script, Folded };

// Told from the first lines. Nothing for any other file, such as a perf.data.
std::optional<TextFormat> text_format_of(std::string_view text);

// With stacks and inline chains. Lines that cannot be read are counted in a warning.
Profile read_text_recording(std::string_view text, TextFormat format, Progress& progress);

}  // namespace hotline::ingest
