// The browser of `gpu top`: each engine's load with its recent past, the other figures, and the
// processes that use each GPU.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/live/snapshot.h"
#include "tui/shell/shell.h"

namespace hotline::tui {

// `next` waits for the end of each period, on a thread of its own. `notes` say what cannot be
// measured.
void open_gpu_browser(Shell& shell, std::function<std::optional<gpu::live::Snapshot>()> next,
                      std::vector<std::string> notes);

}  // namespace hotline::tui
