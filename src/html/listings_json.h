// The array of Listing in web/src/data/schema.ts.
#pragma once

#include "analysis/timeline/listings.h"
#include "base/text_buffer.h"

namespace hotline::html {

TextBuffer listings_json(const analysis::Listings& listings);

}  // namespace hotline::html
