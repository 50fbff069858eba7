// Run in web/src/data/schema.ts: all of a page's data but its trees, cells and code.
#pragma once

#include <string>

#include "html/encoding.h"
#include "html/page.h"

namespace hotline::html {

std::string page_title(const PageContent& content);

// `numbers` has the functions of the trees. `is_folded` tells that the one from the roots lacks
// rare calls.
TextBuffer run_json(const PageContent& content, bool is_folded, FunctionNumbers& numbers);

}  // namespace hotline::html
