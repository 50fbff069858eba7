// Prints one conversion of a format, as the kernel's printf would. One thread may use it at a time.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>

#include "base/text_buffer.h"
#include "tracepoints/field_printer.h"
#include "tracepoints/print_format.h"

namespace hotline::tracepoints {

class ClausePrinter {
 public:
  // `kernel_strings` has lines such as: 0xffffffff82000000 : "text"
  ClausePrinter(std::string_view kernel_strings, KernelLookUp look_up);

  // False if its argument has no value in this sample.
  bool put(const Clause& clause, Bytes sample, TextBuffer& out);

 private:
  bool put_text(const Expression& argument, Bytes sample, TextBuffer& out) const;
  void put_pointer(std::string_view suffix, uint64_t address, TextBuffer& out);

  KernelLookUp look_up_;
  absl::flat_hash_map<uint64_t, std::string_view> strings_;
  absl::flat_hash_map<uint64_t, std::optional<KernelFunction>> functions_;
  TextBuffer piece_;
};

}  // namespace hotline::tracepoints
