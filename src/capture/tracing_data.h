// The formats of a recording's tracepoints, in the layout of trace-cmd.dat(5), version 6.
#pragma once

#include <span>

#include "base/byte_writer.h"
#include "host/system.h"
#include "perfdata/attributes.h"

namespace hotline::capture {

// Empty if none of the events is a tracepoint.
ByteWriter collect_tracing_data(const host::System& system,
                                std::span<const perfdata::Attribute> events);

}  // namespace hotline::capture
