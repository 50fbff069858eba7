// The output of `list`.
#pragma once

#include <span>

#include "base/text_buffer.h"
#include "events/listing.h"

namespace hotline::text {

enum class ListDetail : uint8_t { Names, Descriptions, Encodings };

void write_event_list(std::span<const events::ListedEvent> events, ListDetail detail,
                      TextBuffer& out);
void write_event_list_json(std::span<const events::ListedEvent> events, TextBuffer& out);
void write_event_list_csv(std::span<const events::ListedEvent> events, TextBuffer& out);

}  // namespace hotline::text
