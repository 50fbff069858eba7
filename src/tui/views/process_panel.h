// The busiest processes of a live profile, with their GPU load beside their CPU load.
#pragma once

#include "analysis/browsing/loads.h"
#include "tui/screen/grid.h"

namespace hotline::tui {

// Splits a title and this many rows off the top.
void draw_processes(Canvas& canvas, const analysis::LiveLoads& loads, int rows);

}  // namespace hotline::tui
