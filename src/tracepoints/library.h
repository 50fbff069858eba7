// libtraceevent, which prints any tracepoint, but slowly. One thread may use it at a time.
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

struct FieldLayout {
  enum class Kind : uint8_t {
    Number,
    Array,
    Characters,     // An array of them.
    StringPlace,    // The offset and the size of a string further on, in 16 bits each.
    OtherIndirect,  // Likewise, of other data.
  };

  std::string name;
  Kind kind = Kind::Number;
  size_t offset = 0;
  size_t size = 0;
  size_t element_size = 0;
};

struct ParsedFormat {
  uint16_t number = 0;         // The library's key to it.
  bool is_understood = false;  // Otherwise the library prints each field in a plain form.
  std::vector<FieldLayout> fields;
};

class Library {
 public:
  Library(const Formats& formats, KernelLookUp look_up);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  std::optional<ParsedFormat> parse(std::string_view system, std::string_view description);
  // Valid until the next call.
  std::string_view print(uint16_t number, Bytes raw);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hotline::tracepoints
