// A callback that is used only during the call that takes it, and so needs no allocation.
#pragma once

#include <absl/functional/function_ref.h>

namespace hotline {

using absl::FunctionRef;

}  // namespace hotline
