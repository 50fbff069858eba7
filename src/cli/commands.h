// Each of these is defined by the file of its name in commands/.
#pragma once

#include "cli/command.h"

namespace hotline::cli {}  // namespace hotline::cli
