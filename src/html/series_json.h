// The fields of Run in web/src/data/schema.ts that tell of GPUs and counters.
#pragma once

#include "base/json_writer.h"
#include "html/encoding.h"
#include "html/page.h"

namespace hotline::html {

// "series" and "spans".
void write_series(JsonWriter& json, const analysis::Timeline& timeline);
// "idleBelow" and "gpus".
void write_gpus(JsonWriter& json, const PageContent& content, FunctionNumbers& numbers);

}  // namespace hotline::html
