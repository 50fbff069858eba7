// Why a file may not be the source that a binary was built from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hotline::analysis {

// The file's text is withheld for each but the last.
enum class SourceDoubt : uint8_t {
  OtherChecksum,
  NotNamedAsSource,
  Private,  // The binary's owner could not read it.
  Newer,
  NewerCopy,  // Found under --prefix or --symfs, where dates say little.
};

struct DoubtedSource {
  std::string_view file;
  SourceDoubt doubt;

  bool is_withheld() const { return doubt != SourceDoubt::NewerCopy; }
  bool is_newer() const { return doubt == SourceDoubt::Newer || doubt == SourceDoubt::NewerCopy; }
  // As in "a.c is newer than the binary, so its text is left out".
  std::string sentence() const;
};

}  // namespace hotline::analysis
