// The output of `list`.
#pragma once

#include <span>

#include "base/text_buffer.h"
#include "events/listing.h"
#include "text/format.h"

namespace hotline::text {

enum class ListDetail : uint8_t { Names, Descriptions, Encodings };

// The detail is that of text; the other formats have everything.
void write_listed_events(std::span<const events::ListedEvent> events, Format format,
                         ListDetail detail, TextBuffer& out);

}  // namespace hotline::text
