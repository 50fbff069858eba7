// Copies records out of the rings. Of a stack window it takes only what the kernel filled, and as
// the backlog grows it takes less, in counted steps. Process events are always taken whole.
#pragma once

#include <cstdint>

#include "capture/sampling/draining/batch.h"
#include "perfdata/attributes.h"

namespace hotline::capture {

enum class Pressure : uint8_t { None, ShortenStacks, DropStacks, DropRecords };

Pressure pressure_of(uint64_t backlog_bytes);

void take_record(const perfdata::Attributes& events, Pressure pressure, Channel channel,
                 perfdata::Record record, Batch& batch);

}  // namespace hotline::capture
