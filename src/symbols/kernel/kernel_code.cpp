#include "symbols/kernel/kernel_code.h"

#include <fmt/core.h>

#include <algorithm>

#include "symbols/files/found_binary.h"
#include "symbols/files/identity.h"

namespace hotline::symbols {
namespace {

// A source of names, and what its addresses need added to be those of the recording.
template <typename Source>
struct Shifted {
  Source source{};
  uint64_t shift = 0;
};

// "[snd-hda]" is listed as "snd_hda".
std::string listed_name(const Module& module) {
  if (module.kind == ModuleKind::Kernel) return {};
  std::string name = module.name;
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  std::ranges::replace(name, '-', '_');
  std::ranges::replace(name, '/', '_');  // It becomes part of a path under /sys.
  return name;
}

class KernelCode final : public ModuleCode {
 public:
  KernelCode(const Kernel& kernel, const Module& module)
      : ModuleCode(module), kernel_(kernel), listed_name_(listed_name(module)) {}

  std::string problem() const override {
    if (list().source != nullptr || image().source || !module().recorded_symbols.empty()) return {};
    if (kernel_.is_running() && kernel_.live() == nullptr)
      return "the kernel hides its addresses; run as root, or: sysctl kernel.kptr_restrict=0 "
             "kernel.perf_event_paranoid=1";
    return fmt::format(
        "{} is not known to be what runs here; pass --kallsyms FILE with the "
        "recorded machine's /proc/kallsyms",
        is_kernel() ? "the recorded kernel" : "module " + module().name);
  }

  bool may_have_code() const override {
    const FileFinder& finder = kernel_.finder();
    return !finder.options().vmlinux.empty() || open_kernel_memory() ||
           finder.find_binary(module().build_id, image_paths(), Downloads::Never);
  }

  std::vector<std::byte> code_at(FileOffset start, uint64_t size, uint32_t) const override {
    // The kernel patches itself as it starts, so its memory is truer than its file.
    if (const Shifted<Kallsyms*> running = live(); running.source != nullptr) {
      std::vector<std::byte> code = read_kernel_memory({start.value - running.shift}, size);
      if (!code.empty()) return code;
    }
    const auto& [binary, shift] = image();
    const Bytes code = binary ? binary->file().bytes_at({start.value - shift}, size) : Bytes();
    return {code.begin(), code.end()};
  }

  std::vector<binary::InlineChain> source_at(std::span<const FileOffset> offsets,
                                             uint32_t generation) const override {
    const auto& [binary, shift] = image();
    if (!binary) return ModuleCode::source_at(offsets, generation);
    std::vector<ElfAddress> addresses;
    addresses.reserve(offsets.size());
    for (const FileOffset offset : offsets) addresses.push_back({offset.value - shift});
    return binary->chains_at(addresses);
  }

  std::optional<FileStamp> source_stamp() const override {
    return image().source ? image().source->source_stamp() : std::nullopt;
  }

 private:
  std::optional<CodeSymbol> find_symbol(FileOffset offset, uint32_t) const override {
    // The recorder took its names from this kernel's list, which is slow to read again.
    if (is_recorded(offset) && kernel_.given() == nullptr) return std::nullopt;
    if (const auto& [symbols, shift] = list(); symbols != nullptr) {
      std::optional<KernelSymbol> found = symbols->find(listed_name_, {offset.value - shift});
      if (!found) return std::nullopt;
      return CodeSymbol{std::move(found->name),
                        FunctionKind::Symbol,
                        {found->start.value + shift},
                        found->end - found->start,
                        {found->end.value + shift}};
    }
    const auto& [binary, shift] = image();
    const auto function = binary ? binary->functions().find({offset.value - shift}) : std::nullopt;
    if (!function) return std::nullopt;
    return symbol_of(*function, shift);
  }

  bool is_recorded(FileOffset offset) const {
    const std::vector<RecordedSymbol>& recorded = module().recorded_symbols;
    const auto after = std::ranges::upper_bound(recorded, offset, {}, &RecordedSymbol::start);
    return after != recorded.begin() && offset - after[-1].start < after[-1].size;
  }

  bool is_kernel() const { return module().kind == ModuleKind::Kernel; }
  // A recorder that may not see kernel addresses writes zero.
  bool has_anchor() const { return module().anchor_address.value != 0; }

  // Without an anchor, only a list from the recorded boot is of use.
  Shifted<Kallsyms*> align(Kallsyms* symbols, bool is_same_boot) const {
    if (symbols == nullptr) return {};
    std::optional<RuntimeAddress> anchor;
    if (!is_kernel()) {
      anchor = symbols->start_of(listed_name_);
      if (!anchor) return {};
    } else if (has_anchor()) {
      anchor = symbols->address_of(module().anchor_symbol);
    }
    if (anchor && has_anchor()) return {symbols, module().anchor_address - *anchor};
    return {is_same_boot ? symbols : nullptr, 0};
  }

  Shifted<Kallsyms*> live() const {
    const bool is_same_boot = is_from_this_boot(kernel_.origin());
    if (!is_kernel()) {
      const BuildId loaded =
          build_id_in_sysfs(fmt::format("/sys/module/{}/notes/.note.gnu.build-id", listed_name_));
      const bool can_compare = !loaded.empty() && !module().build_id.empty();
      if (can_compare ? loaded != module().build_id : !is_same_boot) return {};
    }
    return align(kernel_.live(), is_same_boot);
  }

  const Shifted<Kallsyms*>& list() const {
    return list_.get([&]() -> Shifted<Kallsyms*> {
      if (!module().recorded_symbols.empty() && !is_kernel()) return {};
      if (Kallsyms* const given = kernel_.given()) return align(given, true);
      // The cache is quicker to read, but is filed under the kernel's build id, not a module's.
      Shifted<Kallsyms*> found = is_kernel() ? align(kernel_.cached(), false) : live();
      if (found.source != nullptr) return found;
      if (is_kernel()) return live();
      found = align(kernel_.cached(), false);
      return found.shift == 0 ? found : Shifted<Kallsyms*>();
    });
  }

  std::vector<std::string> image_paths() const {
    const FileFinder& finder = kernel_.finder();
    std::vector<std::string> paths = {finder.local_path(module().path)};
    if (!is_kernel()) return paths;
    if (const std::string& given = finder.options().vmlinux; !given.empty()) {
      paths.insert(paths.begin(), given);
    }
    for (const char* const pattern :
         {"/usr/lib/debug/boot/vmlinux-{}", "/usr/lib/debug/lib/modules/{}/vmlinux",
          "/lib/modules/{}/build/vmlinux", "/boot/vmlinux-{}", "vmlinux"}) {
      paths.push_back(
          finder.local_path(fmt::format(fmt::runtime(pattern), kernel_.origin().kernel_release)));
    }
    return paths;
  }

  const Shifted<std::unique_ptr<FoundBinary>>& image() const {
    return image_.get([&]() -> Shifted<std::unique_ptr<FoundBinary>> {
      if (!has_anchor()) return {};
      // A kernel's debug file runs to a gigabyte: too much to fetch for source lines alone.
      const Downloads downloads = list().source != nullptr ? Downloads::Never : Downloads::IfSetUp;
      OwnedElf file = kernel_.finder().find_binary(module().build_id, image_paths(), downloads);
      // Without a build id to check it by, the user vouches for the file.
      const std::string& given = kernel_.finder().options().vmlinux;
      if (is_kernel() && module().build_id.empty() && !given.empty()) {
        file = binary::ElfFile::open(given);
      }
      if (!file) return {};
      auto binary = std::make_unique<FoundBinary>(kernel_.finder(), std::move(file), module().path,
                                                  downloads);
      const std::optional<ElfAddress> anchor =
          is_kernel() ? binary->functions().symbols().address_of(module().anchor_symbol)
                      : ElfAddress{0};
      if (!anchor) return {};
      return {std::move(binary), module().anchor_address.value - anchor->value};
    });
  }

  const Kernel& kernel_;
  std::string listed_name_;
  Lazy<Shifted<Kallsyms*>> list_;
  Lazy<Shifted<std::unique_ptr<FoundBinary>>> image_;
};

}  // namespace

std::unique_ptr<ModuleCode> make_kernel_code(const Kernel& kernel, const Module& module) {
  return std::make_unique<KernelCode>(kernel, module);
}

}  // namespace hotline::symbols
