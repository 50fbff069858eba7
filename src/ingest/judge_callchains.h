// Counts the callchains that stop short of their thread's entry. The kernel follows frame pointers
// blindly and never says that it lost the way, so only the names of the outer frames can tell.
#pragma once

#include "notes/notes.h"
#include "perfdata/attributes.h"
#include "profile/profile.h"

namespace hotline::ingest {

// Needs the stacks and their names. Callchains that hotline unwound say themselves how they end.
void judge_callchains(const perfdata::Attributes& attributes, const notes::Notes& notes,
                      Profile& profile);

}  // namespace hotline::ingest
