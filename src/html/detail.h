// How much detail a page keeps. One that comes out too large to mail, or too slow to filter, is
// made again with less: first with longer time buckets up to a second, then with smaller call
// trees, and last with buckets of several seconds. No weight is ever dropped.
#pragma once

#include <cstddef>
#include <optional>

#include "analysis/timeline/tracks.h"

namespace hotline::html {

struct Detail {
  Time step = 0;
  Time load_step = 0;  // For the timeline and the heat map.
  size_t most_nodes = 0;
};

struct PageSize {
  size_t samples = 0;
  size_t bytes = 0;
  size_t most_cells = 0;  // In one table.
};

Detail finest_detail(const analysis::Tracks& tracks, const analysis::Timeline& timeline);

// Nothing if a page of this size will do, or cannot be made smaller.
std::optional<Detail> coarser_detail(const Detail& detail, const PageSize& size,
                                     const analysis::Timeline& timeline);

}  // namespace hotline::html
