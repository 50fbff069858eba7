// Prints a tracepoint's fields as its format says. One thread may use it at a time.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/text_buffer.h"
#include "tracepoints/library.h"

namespace hotline::tracepoints {

class FieldPrinter {
 public:
  FieldPrinter(const Formats& formats, KernelLookUp look_up);
  FieldPrinter(const FieldPrinter&) = delete;
  FieldPrinter& operator=(const FieldPrinter&) = delete;
  ~FieldPrinter();

  // Valid until the next call.
  std::string_view print(uint64_t id, Bytes raw);
  std::vector<std::string> field_names(uint64_t id);

 private:
  struct Plan;

  // Null if the recording lacks the format.
  Plan* plan_of(uint64_t id);

  const Formats& formats_;
  Library library_;
  std::map<uint64_t, std::unique_ptr<Plan>> plans_;
  TextBuffer text_;
};

}  // namespace hotline::tracepoints
