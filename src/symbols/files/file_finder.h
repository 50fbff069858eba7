// Knows the places where binaries and debug files are kept. Whatever it returns has the build id,
// or else the checksum, that was asked for; null means that there is none. Any thread may ask.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "binary/elf_file.h"
#include "symbols/search_options.h"

namespace hotline::symbols {

using OwnedElf = std::unique_ptr<binary::ElfFile>;

enum class Downloads : uint8_t { Never, IfSetUp };

class FileFinder {
 public:
  explicit FileFinder(SearchOptions options);

  const SearchOptions& options() const { return options_; }
  // Where a path of the recorded machine is to be found here.
  std::string local_path(std::string_view recorded_path) const;
  // One of the files ("elf", "kallsyms") that perf's cache keeps for a build id.
  std::string cache_path(const BuildId& build_id, std::string_view name) const;

  // Tries `paths`, and then the stores. Where the binary is gone, its debug file stands in for it.
  OwnedElf find_binary(const BuildId& build_id, std::vector<std::string> paths,
                       Downloads downloads) const;
  // The separate debug file of `binary`, which the recorded machine had at `recorded_path`.
  OwnedElf find_debug_file(const binary::ElfFile& binary, std::string_view recorded_path,
                           Downloads downloads) const;
  // The file into which dwz moved the DWARF that `debug_file` shares with others.
  OwnedElf find_shared_debug_file(const binary::ElfFile& debug_file) const;

 private:
  std::vector<std::string> stored_paths(const BuildId& build_id) const;
  std::vector<std::string> scanned_paths(const BuildId& build_id) const;
  OwnedElf find_debug_file_by_id(const BuildId& build_id, std::vector<std::string> paths,
                                 Downloads downloads) const;

  SearchOptions options_;
  std::string cache_folder_;
  Lazy<std::multimap<BuildId, std::string>> scanned_;  // Every ELF file under the symbol paths.
};

}  // namespace hotline::symbols
