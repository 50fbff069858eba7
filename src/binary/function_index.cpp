#include "binary/function_index.h"

#include <algorithm>

#include "base/error.h"
#include "binary/compression.h"

namespace hotline::binary {
namespace {

const Section* full_table(const ElfFile* file) {
  return file != nullptr ? file->section(".symtab") : nullptr;
}

// MiniDebugInfo: a compressed ELF file with the symbols that are not exported.
std::unique_ptr<ElfFile> open_mini_debug_file(const ElfFile& file, const ElfFile* debug_file) {
  const Bytes packed = file.contents(".gnu_debugdata");
  if (packed.empty() || full_table(debug_file) != nullptr) return nullptr;
  try {
    return ElfFile::of_memory(inflate_xz(packed), file.path());
  } catch (const Error&) {
    return nullptr;
  }
}

std::vector<SymbolTable::Source> tables_of(const ElfFile& file, const ElfFile* debug_file,
                                           const ElfFile* mini_debug_file) {
  std::vector<SymbolTable::Source> sources;
  const ElfFile* const owner = full_table(debug_file) != nullptr ? debug_file : &file;
  for (const ElfFile* const holder : {owner, mini_debug_file}) {
    if (const Section* const full = full_table(holder)) sources.push_back({holder, full});
  }
  if (const Section* const exported = file.section(".dynsym")) sources.push_back({&file, exported});
  return sources;
}

}  // namespace

FunctionIndex::FunctionIndex(const ElfFile& file, const ElfFile* debug_file)
    : file_(file),
      mini_debug_file_(open_mini_debug_file(file, debug_file)),
      is_complete_(full_table(&file) != nullptr || full_table(debug_file) != nullptr ||
                   mini_debug_file_),
      symbols_(tables_of(file, debug_file, mini_debug_file_.get())),
      frames_(file) {
  std::ranges::copy_if(file.sections(), std::back_inserter(plt_sections_), holds_plt_stubs);
}

std::optional<FoundFunction> FunctionIndex::find_stub(ElfAddress address) const {
  const std::vector<PltStub>& stubs = stubs_.get([&] { return read_plt_stubs(file_, symbols_); });
  const auto after = std::ranges::upper_bound(stubs, address, {}, &PltStub::start);
  if (after == stubs.begin()) {
    // The code before the first stub calls the dynamic linker.
    const Section& first = plt_sections_.front();
    if (stubs.empty() || !first.contains(after->start) || !first.contains(address))
      return std::nullopt;
    return FoundFunction{first.name, false, first.address, after->start - first.address,
                         address + 1};
  }
  const PltStub& stub = after[-1];
  if (address - stub.start >= stub.size) return std::nullopt;
  return FoundFunction{stub.target, true, stub.start, stub.size, stub.start + stub.size};
}

std::optional<FoundFunction> FunctionIndex::find(ElfAddress address) const {
  const bool in_plt = std::ranges::any_of(
      plt_sections_, [&](const Section& section) { return section.contains(address); });
  if (const auto stub = in_plt ? find_stub(address) : std::nullopt) return stub;

  std::optional<FoundFunction> found;
  const std::optional<Symbol> symbol = symbols_.find(address);
  if (symbol) found = {symbol->name, false, symbol->start, symbol->size};
  // Where most symbols are gone, the stretch after a label holds other functions too.
  const bool in_doubt = symbol && symbol->is_label && !is_complete_;
  if (!symbol || in_doubt) {
    const std::optional<CodeBounds> bounds = frames_.function_at(address);
    if (bounds && (!symbol || bounds->start > symbol->start))
      found = {{}, false, bounds->start, bounds->size};
  }
  if (!found) return std::nullopt;
  found->same_until = in_plt || in_doubt
                          ? address + 1
                          : std::min(found->start + found->size, symbols_.next_start(address));
  return found;
}

}  // namespace hotline::binary
