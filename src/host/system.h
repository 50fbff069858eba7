// /proc and /sys under a replaceable root, so that tests can describe any machine with plain files.
// Paths are absolute, as the kernel's documentation spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hotline::host {

class System {
 public:
  // This machine, or the one under $HOTLINE_SYSROOT.
  System();
  explicit System(std::string root) : root_(std::move(root)) {}

  std::string path(std::string_view absolute) const { return root_ + std::string(absolute); }
  bool exists(std::string_view absolute) const;
  // Without the white space around it; nothing if the file cannot be read.
  std::optional<std::string> text(std::string_view absolute) const;
  std::optional<int64_t> number(std::string_view absolute) const;
  // A file that holds a list such as "0-3,8".
  std::optional<std::vector<uint32_t>> cpu_list(std::string_view absolute) const;
  // A folder's entries in natural order (imc_2 before imc_10); none if it cannot be read.
  std::vector<std::string> list(std::string_view absolute) const;
  // The N of each entry that is named PREFIXN, ascending.
  std::vector<int32_t> list_numbered(std::string_view absolute, std::string_view prefix = "") const;

 private:
  std::string root_;
};

}  // namespace hotline::host
