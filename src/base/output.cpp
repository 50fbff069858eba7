#include "base/output.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

#include "base/parallel.h"
#include "base/printable.h"

namespace hotline {

bool Output::is_terminal() const { return ::isatty(fd_) != 0; }

bool Output::is_file() const {
  struct stat status{};
  return ::fstat(fd_, &status) == 0 && !S_ISFIFO(status.st_mode) && !is_terminal();
}

void Output::flush() {
  write_all(fd_, as_bytes(view()), name_);
  clear();
}

void Output::write(std::string_view text) {
  flush();
  write_all(fd_, as_bytes(text), name_);
}

void Output::flush_if_full() {
  if (size() >= size_t{256} << 10) flush();
}

void Output::write_pieces(size_t count, FunctionRef<void(size_t, TextBuffer&)> render) {
  flush();
  struct alignas(128) Slot {  // No two threads write to one cache line.
    TextBuffer text;
  };
  std::vector<Slot> slots(pipeline_slots());
  parallel_pipeline(
      count,
      [&](size_t piece, size_t slot) {
        slots[slot].text.clear();
        render(piece, slots[slot].text);
      },
      [&](size_t /*piece*/, size_t slot) { write(slots[slot].text.view()); });
}

void tell_user(std::string_view message) {
  std::fputs(fmt::format("hotline: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace hotline
