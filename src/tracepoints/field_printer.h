// Prints a tracepoint's fields as its format says. One thread may use it at a time.
//
// Formats come with the recording, so nobody vouches for them. That is why libtraceevent is not
// used: it divides by zero, and reads wherever a format points.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "base/text_buffer.h"
#include "tracepoints/formats.h"

namespace hotline::tracepoints {

struct KernelFunction {
  std::string name;
  RuntimeAddress start{};
};

// For the fields that a format prints as the name of a function.
using KernelLookUp = std::function<std::optional<KernelFunction>(RuntimeAddress)>;

class ClausePrinter;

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
  const Plan* plan_of(uint64_t id);

  const Formats& formats_;
  std::unique_ptr<ClausePrinter> clauses_;
  std::map<uint64_t, std::unique_ptr<Plan>> plans_;
  TextBuffer text_;
};

}  // namespace hotline::tracepoints
