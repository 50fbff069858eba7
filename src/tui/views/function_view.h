// The first screen: functions, or modules, processes or threads, with their call paths in place.
#pragma once

#include <memory>

#include "tui/views/session.h"

namespace hotline::tui {

std::unique_ptr<View> make_function_view(Session& session);

}  // namespace hotline::tui
