// The compressed records of one file are pieces of a single zstd stream, which holds more records.
// Those may straddle the pieces.
#pragma once

#include <span>
#include <string>

#include "base/pages.h"
#include "base/progress.h"
#include "perfdata/record_index.h"

namespace hotline::perfdata {

struct Decompressed {
  Column<std::byte> records;
  std::string damage;  // Why the stream ended early; empty if it did not.
};

// Takes the compressed ones among `records`.
Decompressed decompress(std::span<const OtherRecord> records, Progress& progress);

}  // namespace hotline::perfdata
