#include "symbols/files/found_binary.h"

namespace hotline::symbols {

const binary::ElfFile* FoundBinary::debug_file() const {
  const auto find = [&]() -> OwnedElf {
    if (file_->section(".debug_info") != nullptr && file_->section(".symtab") != nullptr)
      return nullptr;
    return finder_.find_debug_file(*file_, recorded_path_, downloads_);
  };
  return debug_file_.get(find).get();
}

const binary::FunctionIndex& FoundBinary::functions() const {
  return *functions_.get([&] {
    const bool is_stripped = file_->section(".symtab") == nullptr;
    return std::make_unique<binary::FunctionIndex>(*file_, is_stripped ? debug_file() : nullptr);
  });
}

std::vector<binary::InlineChain> FoundBinary::chains_at(
    std::span<const ElfAddress> addresses) const {
  const auto& info = debug_info_.get([&]() -> std::unique_ptr<binary::DebugInfo> {
    const binary::ElfFile* const holder = dwarf_holder();
    if (holder == nullptr) return nullptr;
    const OwnedElf& shared =
        shared_debug_file_.get([&] { return finder_.find_shared_debug_file(*holder); });
    return std::make_unique<binary::DebugInfo>(*file_, *holder, shared.get());
  });
  return info ? info->chains_at(addresses) : std::vector<binary::InlineChain>(addresses.size());
}

std::optional<FileStamp> FoundBinary::source_stamp() const {
  const binary::ElfFile* const holder = dwarf_holder();
  if (holder == nullptr || !holder->stamp()) return std::nullopt;
  return FileStamp{holder->stamp()->owner, file_->stamp().value_or(*holder->stamp()).modified};
}

const binary::ElfFile* FoundBinary::dwarf_holder() const {
  return file_->section(".debug_info") != nullptr ? file_.get() : debug_file();
}

}  // namespace hotline::symbols
