// The browser of profiles. It opens on the list of functions.
#pragma once

#include "tui/shell/shell.h"
#include "tui/views/session.h"

namespace hotline::tui {

class Browser {
 public:
  Browser(SnapshotPointer first, Settings settings);

  // Opens on this function of the first snapshot instead, at the code of `inlined` if not empty.
  void annotate(FunctionId function, std::string inlined = {});

  Shell& shell() { return shell_; }

 private:
  Shell shell_;
  Session session_;
};

}  // namespace hotline::tui
