#include "analysis/annotation/source_doubt.h"

#include <fmt/core.h>

namespace hotline::analysis {
namespace {

std::string_view cause_of(SourceDoubt doubt) {
  switch (doubt) {
    case SourceDoubt::OtherChecksum:
      return "differs from the file that was compiled";
    case SourceDoubt::NotNamedAsSource:
      return "is not named as source code is";
    case SourceDoubt::Private:
      return "is closed to the binary's owner";
    case SourceDoubt::Newer:
    case SourceDoubt::NewerCopy:
      break;
  }
  return "is newer than the binary";
}

}  // namespace

std::string DoubtedSource::sentence() const {
  return fmt::format("{} {}, so its {}", file, cause_of(doubt),
                     is_withheld() ? "text is left out" : "lines may not match");
}

}  // namespace hotline::analysis
