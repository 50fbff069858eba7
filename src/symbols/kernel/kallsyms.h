// A list of kernel symbols in the format of /proc/kallsyms. The kernel takes some 30 ms to write
// the live one, which begins with its own symbols in order of address; so that one is read only as
// far as each question needs. Any thread may ask.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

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
  struct Entry {
    RuntimeAddress start;
    uint32_t name_offset;
    uint16_t name_size;
    char type;  // In lower case.
  };
  using Entries = std::vector<Entry>;

  template <typename Enough>
  void read_until(Enough enough);
  void read_more();
  void add_line(std::string_view line);
  std::string_view text() const { return as_text({text_.data(), text_size_}); }
  std::string_view name_of(const Entry& entry) const {
    return text().substr(entry.name_offset, entry.name_size);
  }

  std::mutex mutex_;
  Descriptor file_;  // Closed at its end.
  Order order_;
  Pages text_;
  size_t text_size_ = 0;
  size_t parsed_size_ = 0;
  std::optional<bool> code_has_addresses_;
  bool past_code_ = false;
  Entries kernel_;
  std::map<std::string, Entries, std::less<>> modules_;
};

}  // namespace hotline::symbols
