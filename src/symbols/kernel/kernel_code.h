// The code of the kernel or of one of its modules. Names come from kallsyms, or else from the ELF
// file (vmlinux, or the module's), which alone has source lines. Each boot puts the code at another
// address, so every source is shifted by its distance from the module's anchor.
#pragma once

#include <memory>

#include "symbols/kernel/kernel.h"
#include "symbols/module_code.h"

namespace hotline::symbols {

// `kernel` must outlive the result.
std::unique_ptr<ModuleCode> make_kernel_code(const Kernel& kernel, const Module& module);

}  // namespace hotline::symbols
