// What `gpu top` writes as JSON lines or CSV. Unlike other logs, it is on the monotonic clock.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/activity.h"

namespace hotline::gpu::logs {

constexpr std::string_view kTopCsvHeader = "begin_ns,end_ns,device,pid,process,name,unit,value";

// Nothing if the text is no such log.
std::optional<Activity> read_top_log(std::string_view text);

}  // namespace hotline::gpu::logs
