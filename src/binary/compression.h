// The compressed forms that parts of an ELF file come in. Damaged data gives no result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "base/pages.h"

namespace hotline::binary {

// The header of a compressed section. `Old` is that of ".zdebug_" sections.
enum class PackedForm : uint8_t { Elf32, Elf64, Old };

// The result lies in `pages`.
Bytes inflate_section(Bytes stored, PackedForm form, Pages& pages);

// Empty on failure, which includes a result past 1 GiB.
std::vector<std::byte> inflate_xz(Bytes packed);

}  // namespace hotline::binary
