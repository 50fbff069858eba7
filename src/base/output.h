// Where results go. A failed write, such as one to a full disk, throws.
#pragma once

#include <string>
#include <string_view>

#include "base/file.h"
#include "base/function_ref.h"
#include "base/text_buffer.h"

namespace hotline {

// A TextBuffer that drains to a descriptor. Nothing is written on destruction: call finish().
class Output : public TextBuffer {
 public:
  // Borrows the descriptor; `name` is for error messages.
  Output(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}
  // A file that appears whole at finish(), or not at all. "-" is standard output.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  static Output standard() { return Output("-"); }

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
  void finish();

 private:
  int fd_;
  std::string name_;
  Descriptor owned_;
  std::string draft_path_;
  std::string final_path_;
};

// Prints "hotline: MESSAGE" as one line on standard error. For the command line's use.
void tell_user(std::string_view message);

}  // namespace hotline
