// Files by build id from the servers that the user listed in DEBUGINFOD_URLS. Without that
// variable, the client library is not even loaded.
#pragma once

#include <memory>

#include "binary/elf_file.h"

namespace hotline::symbols {

enum class FileRole : uint8_t { Executable, DebugInfo };

// Null if there is none. The client library keeps a cache of its own.
std::unique_ptr<binary::ElfFile> download(const BuildId& build_id, FileRole role);

}  // namespace hotline::symbols
