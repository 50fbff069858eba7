// The compressed records of one file are pieces of a single zstd stream, which holds more records.
// Those may straddle the pieces.
#pragma once

#include <span>
#include <string>

#include "base/input_file.h"
#include "base/progress.h"
#include "perfdata/format.h"

namespace hotline::perfdata {

struct Decompressed {
  InputFile records;
  std::string damage;  // Why the stream ended early; empty if it did not.
};

Decompressed decompress(const InputFile& file, std::span<const Section> compressed_records,
                        Progress& progress);

}  // namespace hotline::perfdata
