// The kernel's spellings of what an array holds: Documentation/core-api/printk-formats.rst.
#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/text_buffer.h"

namespace hotline::tracepoints {

// Two digits for each byte.
void put_hex(Bytes bytes, std::string_view separator, TextBuffer& out);
// In groups of 32 bits, the highest first: "00000001,0000000f".
void put_bitmask(Bytes mask, TextBuffer& out);
// "0-3,32"
void put_bit_list(Bytes mask, TextBuffer& out);

// Whether %pSUFFIX prints what a pointer points to: a network address, a UUID or plain bytes.
bool prints_pointee(std::string_view suffix);
// False if `bytes` are too few.
bool put_pointee(std::string_view suffix, Bytes bytes, TextBuffer& out);

}  // namespace hotline::tracepoints
