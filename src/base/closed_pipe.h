#pragma once

#include "base/error.h"

namespace hotline {

// The reader of our output has left, as `head` does. The command ends without a word.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

}  // namespace hotline
