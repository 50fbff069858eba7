// One function's instructions with their source lines, samples, IPC and cycles.
#pragma once

#include <string>

#include "tui/views/session.h"

namespace hotline::tui {

// An inlined function is shown within the real one that holds most of it. `inlined` names the
// inlined code to begin at, for a real function.
void open_annotation(Session& session, const Profile& profile, FunctionId function,
                     std::string inlined = {});
// Starts on it.
void foresee_annotation(Session& session, const Profile& profile, FunctionId function);

}  // namespace hotline::tui
