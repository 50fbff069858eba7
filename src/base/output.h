// Where results go. A failed write, such as one to a full disk, throws.
#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

#include "base/file.h"
#include "base/function_ref.h"
#include "base/text_buffer.h"

namespace hotline {

// A TextBuffer that drains to a descriptor. Nothing is written on destruction: call finish().
class Output : public TextBuffer {
 public:
  // Borrows the descriptor; `name` is for error messages. For a path, see base/output_file.h.
  Output(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  static Output standard() { return {STDOUT_FILENO, "standard output"}; }

  bool is_terminal() const;
  // Not a terminal, nor a pipe that may lead to one.
  bool is_file() const;
  void flush();
  // Writes what is buffered and then `text`, without copying it.
  void write(std::string_view text);
  // Call between rows of a long result, to bound the memory that it takes.
  void flush_if_full();
  // Renders pieces 0 to count - 1 in parallel and writes them in order.
  void write_pieces(size_t count, FunctionRef<void(size_t, TextBuffer&)> render);
  void finish() { flush(); }

 private:
  int fd_;
  std::string name_;
};

// Prints "hotline: MESSAGE" as one line on standard error. For the command line's use.
void tell_user(std::string_view message);

}  // namespace hotline
