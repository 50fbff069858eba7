// What `doctor` found, as text, JSON and CSV.
#pragma once

#include <span>

#include "base/text_buffer.h"
#include "capture/checkup.h"
#include "text/format.h"

namespace hotline::text {

void write_checks(std::span<const capture::Check> checks, Format format, TextBuffer& out);

}  // namespace hotline::text
