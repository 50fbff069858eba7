// What `doctor` found, as text, JSON and CSV.
#pragma once

#include <span>

#include "base/text_buffer.h"
#include "capture/checkup.h"

namespace hotline::text {

void write_checks(std::span<const capture::Check> checks, TextBuffer& out);
void write_checks_json(std::span<const capture::Check> checks, TextBuffer& out);
void write_checks_csv(std::span<const capture::Check> checks, TextBuffer& out);

}  // namespace hotline::text
