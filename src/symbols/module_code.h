// What can be known about the code of one recorded module, whatever its kind. Offsets mean what
// they mean in a Location, and `generation` is Location::code_generation. Any thread may ask; files
// and tables are loaded when first needed. Missing or damaged files give empty answers, never
// errors.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binary/elf_file.h"
#include "binary/function_index.h"
#include "binary/source_line.h"
#include "profile/code.h"

namespace hotline::symbols {

struct CodeSymbol {
  std::string symbol;  // Mangled: see binary::demangle. "module+0xSTART" if Stripped.
  FunctionKind kind = FunctionKind::Symbol;  // Symbol or Stripped.
  FileOffset start{};
  uint64_t size = 0;
  // Offsets from the one asked for up to this one have the same answer.
  FileOffset same_until{};
};

class ModuleCode {
 public:
  explicit ModuleCode(Module module) : module_(std::move(module)) {}
  ModuleCode(const ModuleCode&) = delete;
  ModuleCode& operator=(const ModuleCode&) = delete;
  virtual ~ModuleCode() = default;

  // The very binary that was recorded, or null.
  virtual const binary::ElfFile* elf() const { return nullptr; }
  // Its separate debug file, or null.
  virtual const binary::ElfFile* debug_file() const { return nullptr; }
  // Why code lacks names, and the fix; empty if nothing is known to be wrong.
  virtual std::string problem() const { return {}; }

  // The function around `offset`. What the files cannot name, Module::recorded_symbols may.
  std::optional<CodeSymbol> symbol_at(FileOffset offset, uint32_t generation = 0) const;

  // False if code_at() is sure to give nothing. It loads no symbols.
  virtual bool may_have_code() const { return true; }
  // Machine code: `size` bytes, or fewer, or none if they cannot be had.
  virtual std::vector<std::byte> code_at(FileOffset /*start*/, uint64_t /*size*/,
                                         uint32_t /*generation*/) const {
    return {};
  }

  // One chain for each offset, in any order. Ask for many at once: the work is shared among them.
  virtual std::vector<binary::InlineChain> source_at(std::span<const FileOffset> offsets,
                                                     uint32_t /*generation*/) const {
    return std::vector<binary::InlineChain>(offsets.size());
  }
  // The owner of the file that names those sources, and when the code was built.
  virtual std::optional<FileStamp> source_stamp() const { return std::nullopt; }

 protected:
  const Module& module() const { return module_; }
  // `shift` turns the ELF addresses of `function` into offsets.
  CodeSymbol symbol_of(const binary::FoundFunction& function, uint64_t shift) const;

 private:
  virtual std::optional<CodeSymbol> find_symbol(FileOffset /*offset*/,
                                                uint32_t /*generation*/) const {
    return std::nullopt;
  }

  Module module_;
};

}  // namespace hotline::symbols
