// The code of an executable, a shared library or the vdso.
#pragma once

#include <memory>

#include "profile/profile.h"
#include "symbols/files/file_finder.h"
#include "symbols/module_code.h"

namespace hotline::symbols {

// `finder` must outlive the result.
std::unique_ptr<ModuleCode> make_file_code(const FileFinder& finder, const Module& module,
                                           const Origin& origin);
// The same for a file that is known to be the module's. Nothing is downloaded for it.
std::unique_ptr<ModuleCode> make_file_code(const FileFinder& finder, const Module& module,
                                           OwnedElf file);

// The vdso of the running kernel; null if it has none.
OwnedElf open_own_vdso();

}  // namespace hotline::symbols
