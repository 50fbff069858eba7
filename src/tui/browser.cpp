#include "tui/browser.h"

#include "tui/views/annotation_view.h"
#include "tui/views/function_view.h"

namespace hotline::tui {

Browser::Browser(SnapshotPointer first, Settings settings)
    : session_(shell_, std::move(first), std::move(settings)) {
  shell_.open(make_function_view(session_));
}

void Browser::annotate(FunctionId function, std::string inlined) {
  open_annotation(session_, session_.snapshot()->profile, function, std::move(inlined));
  shell_.make_home();
}

}  // namespace hotline::tui
