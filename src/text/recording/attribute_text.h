// An event's perf_event_attr, spelled as perf does: each field that is not zero.
#pragma once

#include <string>
#include <string_view>

#include "perfdata/features.h"

namespace hotline::text {

// "type: 1 (PERF_TYPE_SOFTWARE), size: 136, ...", where `equals` is ": ".
std::string attribute_text(const perfdata::Attribute& attribute, const perfdata::Features& features,
                           std::string_view equals);

}  // namespace hotline::text
