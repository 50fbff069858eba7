// The flame graph, with the root at the top. Siblings are in order of weight.
#pragma once

#include "tui/views/session.h"

namespace hotline::tui {

void open_flame_graph(Session& session);
// Starts on what it first shows.
void foresee_flame_graph(Session& session);

}  // namespace hotline::tui
