// The code that a page carries, so that it can be read without the binaries: which functions, and
// each one's instructions beside the source lines that they came from.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/annotation/annotator.h"
#include "analysis/timeline/tracks.h"

namespace hotline::analysis {

struct ListedLine {
  uint32_t file = 0;  // In Listing::files.
  uint32_t number = 0;
  std::optional<std::string_view> text;
};

struct Listing {
  Annotation annotation;
  std::vector<std::string_view> files;  // The function's own comes first.
  std::vector<ListedLine> lines;        // In order, with a few around each that has code.
  std::vector<std::optional<uint32_t>> line_of_source;  // For each of annotation.sources.
  uint32_t first_key = 0;  // Instructions are numbered across listings.
};

class Listings {
 public:
  // Lists `wanted`, then the functions that are hot in the whole run or in one second of it, up to
  // a limit of code. Functions whose code cannot be read are left out.
  Listings(const Tracks& tracks, const Timeline& timeline, std::span<const FunctionId> wanted,
           symbols::Binaries& binaries, const AnnotationOptions& options);

  const std::vector<Listing>& all() const { return listings_; }
  bool have_source_text() const;
  // The number of each sample's instruction, or Tracks::kNoKey.
  Column<uint32_t> keys_of_rows() const;

 private:
  Selection selection_;
  std::optional<Annotator> annotator_;
  std::vector<Listing> listings_;
};

}  // namespace hotline::analysis
