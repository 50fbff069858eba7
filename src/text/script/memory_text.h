// What `script` prints of a sampled load or store.
#pragma once

#include "base/text_buffer.h"
#include "profile/samples.h"
#include "text/script/fields.h"

namespace hotline::text {

void put_memory_access(const MemoryAccess& access, FieldSet fields, TextBuffer& out);

}  // namespace hotline::text
