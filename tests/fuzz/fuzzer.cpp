// libFuzzer's entry points. The working folder is one that formats.py has prepared: each line of
// its file `uses` is a command or the name of a parser, and an input's last byte picks the line.
#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/words.h"
#include "fuzz/uses.h"

namespace hotline::fuzz {
namespace {

std::vector<std::vector<std::string>> read_uses() {
  const std::string text = read_small_file("uses").value_or("");
  std::vector<std::vector<std::string>> uses;
  for (const std::string_view line : split_words(text, "\n")) {
    const std::vector<std::string_view> words = split_words(line, " ");
    uses.emplace_back(words.begin(), words.end());
  }
  require(!uses.empty(), "run.py has prepared the working folder");
  return uses;
}

void try_input(std::string_view input) {
  static const auto uses = read_uses();
  if (input.empty()) return;
  const auto& use = uses[static_cast<uint8_t>(input.back()) % uses.size()];
  // A copy of the exact size, so that ASan sees a read past its end.
  const std::vector<char> copy(input.begin(), input.end() - 1);
  try {
    if (use[0] == "parse") return run_parser(use[1], {copy.data(), copy.size()});
    run_command(use, {copy.data(), copy.size()});
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal has a message");
  }
}

// Inputs name paths. Those that lead out of the working folder do not exist here.
bool is_outside(std::string_view path) {
  return (path.starts_with('/') && !path.starts_with("/proc/self/fd/")) ||
         path.find("..") != std::string_view::npos;
}

}  // namespace

void require(bool holds, std::string_view claim) {
  if (!holds) throw std::logic_error(fmt::format("it is not true that {}", claim));
}

}  // namespace hotline::fuzz

// NOLINTBEGIN: the linker and libFuzzer choose these names.
extern "C" {

int __real_openat(int folder, const char* path, int flags, mode_t mode);

int __wrap_openat(int folder, const char* path, int flags, mode_t mode) {
  if (!hotline::fuzz::is_outside(path)) return __real_openat(folder, path, flags, mode);
  errno = ENOENT;
  return -1;
}

int __wrap_open(const char* path, int flags, mode_t mode) {
  return __wrap_openat(AT_FDCWD, path, flags, mode);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotline::with_threads(
      1, [&] { hotline::fuzz::try_input({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
}
// NOLINTEND
