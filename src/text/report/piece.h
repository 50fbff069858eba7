// The text of some rows of a report. One row's call graph can run to gigabytes, which must not be
// held in memory.
#pragma once

#include "base/output.h"

namespace hotline::text {

class Piece : public TextBuffer {
 public:
  // Thrown by a piece that has outgrown its room before its turn to be written.
  struct TooLong {};

  // Starts anew. `out` is null until all that precedes the piece has been written.
  void restart(Output* out) {
    clear();
    out_ = out;
  }

  // Call between the lines of anything that can be long.
  void bound_size() {
    if (size() < kRoom) return;
    if (out_ == nullptr) throw TooLong();
    drain_to(*out_);
  }

  void drain_to(Output& out) {
    out.write(view());
    clear();
  }

 private:
  static constexpr size_t kRoom = size_t{12} << 20;

  Output* out_ = nullptr;
};

}  // namespace hotline::text
