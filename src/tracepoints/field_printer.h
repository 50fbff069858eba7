// Prints a tracepoint's fields as its format says. One thread may use it at a time.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "tracepoints/formats.h"

namespace hotline::tracepoints {

struct KernelFunction {
  std::string name;
  RuntimeAddress start{};
};

// For the fields that a format prints as the name of a function.
using KernelLookUp = std::function<std::optional<KernelFunction>(RuntimeAddress)>;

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
  struct Library;

  std::unique_ptr<Library> library_;
};

}  // namespace hotline::tracepoints
