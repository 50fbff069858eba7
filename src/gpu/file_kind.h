// Tells apart the files that hold GPU figures.
#pragma once

#include <cstdint>

#include "base/input_file.h"

namespace hotline::gpu {

enum class FileKind : uint8_t { OaRecording, PerfRecording, Log };

// Throws if the file is empty.
FileKind kind_of(const InputFile& file);

}  // namespace hotline::gpu
