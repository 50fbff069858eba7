// The flags after each branch's two ends: "/P/-/-/12/COND/-".
#pragma once

#include "base/text_buffer.h"
#include "profile/samples.h"

namespace hotline::text {

void put_branch_flags(const Branch& branch, TextBuffer& out);

}  // namespace hotline::text
