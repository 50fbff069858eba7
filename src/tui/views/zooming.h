// The keys that narrow the samples to what a line stands for, and that regroup the rows.
#pragma once

#include "tui/views/row_painter.h"
#include "tui/views/session.h"

namespace hotline::tui {

// To the process or the thread, as `key` says, that has most of the row's weight.
void zoom_to_task(Session& session, const RankedRows& ranking, uint32_t row, analysis::Key key);
// To the samples that were taken in the line's module.
void zoom_to_module(Session& session, const RankedRows& ranking, const Line& line);
void zoom_to_kernel(Session& session);
// To the functions of a row that is not one itself.
void zoom_to_row(Session& session, const RankedRows& ranking, uint32_t row);

// Functions, modules, processes, threads, commands, and the keys of --sort if those differ.
void step_grouping(Session& session, bool forwards);

}  // namespace hotline::tui
