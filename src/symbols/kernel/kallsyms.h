// A list of kernel symbols in the format of /proc/kallsyms. The kernel takes some 30 ms to write
// the live one, which begins with its own symbols in order of address; so that one is read only as
// far as each question needs, and searched as it is, without parsing the rest. Any thread may ask.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/address.h"
#include "base/file.h"
#include "base/pages.h"

namespace hotline::symbols {

struct KernelSymbol {
  std::string name;
  RuntimeAddress start{};
  RuntimeAddress end{};
};

class Kallsyms {
 public:
  enum class Order : uint8_t { Ascending, Unknown };

  Kallsyms(Descriptor file, Order order) : file_(std::move(file)), order_(order) {}

  // Reads on until asked to stop, or to the end of the kernel's code.
  void read_ahead(const std::stop_token& stop);

  // False if it lists no code, or if kptr_restrict has made every address zero.
  bool has_addresses();
  // `module` is a name such as "ext4", or empty for the kernel itself.
  std::optional<KernelSymbol> find(std::string_view module, RuntimeAddress address);
  std::optional<RuntimeAddress> address_of(std::string_view kernel_symbol);
  // Where the module's code begins.
  std::optional<RuntimeAddress> start_of(std::string_view module);

 private:
  template <typename Enough>
  void read_until(Enough enough);
  void read_more();
  void sort_rest();
  std::string_view lines_of(std::string_view module) const;
  template <typename Wanted>
  std::optional<RuntimeAddress> first_address(std::string_view module, Wanted wanted);
  std::string_view text() const { return as_text({text_.data(), text_size_}); }

  std::mutex mutex_;
  Descriptor file_;  // Closed at its end.
  Order order_;
  Pages text_;
  size_t text_size_ = 0;
  size_t ascending_size_ = 0;  // The whole lines at the start of the text that came in order.
  bool is_past_ascending_ = false;
  bool is_past_code_ = false;
  std::map<std::string, std::string, std::less<>> sorted_;  // The other lines, by module.
};

}  // namespace hotline::symbols
