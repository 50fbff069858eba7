#include "symbols/files/file_code.h"

#include <link.h>
#include <sys/auxv.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "symbols/files/found_binary.h"
#include "symbols/files/identity.h"

namespace hotline::symbols {
namespace {

using binary::ElfFile;

struct Opened {
  std::unique_ptr<FoundBinary> binary;
  std::string problem;
};

class FileCode final : public ModuleCode {
 public:
  FileCode(const FileFinder& finder, const Module& module, Origin origin)
      : ModuleCode(module), finder_(finder), origin_(std::move(origin)) {}

  FileCode(const FileFinder& finder, const Module& module, OwnedElf file)
      : ModuleCode(module), finder_(finder) {
    opened_.get([&] {
      return Opened{
          std::make_unique<FoundBinary>(finder, std::move(file), module.path, Downloads::Never)};
    });
  }

  const ElfFile* elf() const override {
    return found() != nullptr && found()->file().has_code() ? &found()->file() : nullptr;
  }

  const ElfFile* debug_file() const override {
    if (found() == nullptr) return nullptr;
    return found()->file().has_code() ? found()->debug_file() : &found()->file();
  }

  std::string problem() const override {
    if (found() == nullptr) return opened().problem;
    if (found()->functions().is_complete()) return {};
    return fmt::format("{} is stripped; install its debug package, or pass --symbol-path DIR",
                       module().path);
  }

  std::vector<std::byte> code_at(FileOffset start, uint64_t size, uint32_t) const override {
    const auto address = elf() != nullptr ? elf()->address_of(start) : std::nullopt;
    const Bytes code = address ? elf()->bytes_at(*address, size) : Bytes();
    return {code.begin(), code.end()};
  }

  std::vector<binary::InlineChain> source_at(std::span<const FileOffset> offsets,
                                             uint32_t generation) const override {
    if (found() == nullptr) return ModuleCode::source_at(offsets, generation);
    std::vector<ElfAddress> addresses;
    addresses.reserve(offsets.size());
    for (const FileOffset offset : offsets)
      addresses.push_back(found()->file().address_of(offset).value_or(ElfAddress{UINT64_MAX}));
    return found()->chains_at(addresses);
  }

  std::optional<FileStamp> source_stamp() const override {
    return found() != nullptr ? found()->source_stamp() : std::nullopt;
  }

 private:
  std::optional<CodeSymbol> find_symbol(FileOffset offset, uint32_t) const override {
    const FoundBinary* const binary = found();
    const auto address = binary != nullptr ? binary->file().address_of(offset) : std::nullopt;
    const auto function = address ? binary->functions().find(*address) : std::nullopt;
    if (!function) return std::nullopt;
    return symbol_of(*function, offset.value - address->value);
  }

  const FoundBinary* found() const { return opened().binary.get(); }

  const Opened& opened() const {
    return opened_.get([&]() -> Opened {
      try {
        OwnedElf file = module().kind == ModuleKind::Vdso ? open_vdso() : open_file();
        return {std::make_unique<FoundBinary>(finder_, std::move(file), module().path,
                                              Downloads::IfSetUp)};
      } catch (const Error& error) {
        return {nullptr, error.what()};
      }
    });
  }

  OwnedElf open_vdso() const {
    const BuildId& wanted = module().build_id;
    OwnedElf own = open_own_vdso();
    // A 32-bit process has another image under the same name, which only a build id tells apart.
    if (own && (wanted.empty() ? module().path == "[vdso]" && is_running_kernel({}, origin_)
                               : own->build_id() == wanted))
      return own;
    if (OwnedElf kept = finder_.find_binary(wanted, {}, Downloads::IfSetUp)) return kept;
    fail(
        "the vdso is not known to be this kernel's; bring the recorded machine's files with `perf "
        "archive`");
  }

  OwnedElf open_file() const {
    const std::string path = finder_.local_path(module().path);
    if (module().build_id.empty()) return open_without_build_id(path);
    constexpr std::string_view kDeleted = " (deleted)";
    std::vector<std::string> paths = {path};
    if (path.ends_with(kDeleted)) paths.push_back(path.substr(0, path.size() - kDeleted.size()));
    if (OwnedElf file = finder_.find_binary(module().build_id, paths, Downloads::IfSetUp))
      return file;
    const std::string reason =
        open_regular_file(path) ? "differs from the recorded file" : absence();
    fail("{} {}; pass --symbol-path DIR with the file whose build id is {}", path, reason,
         module().build_id.hex());
  }

  OwnedElf open_without_build_id(const std::string& path) const {
    const Descriptor descriptor = open_regular_file(path);
    const bool is_copy = !finder_.options().symfs.empty();
    std::string doubt =
        descriptor ? doubt_about_file(descriptor.get(), module(), origin_, is_copy) : absence();
    if (doubt.empty()) {
      OwnedElf file = ElfFile::of_descriptor(descriptor.get(), path);
      if (can_have_run(file->architecture())) return file;
      doubt = "is for another processor";
    }
    fail(
        "{} {}, and the recording has no build id for it; record again, or pass --symfs DIR with "
        "the recorded file",
        path, doubt);
  }

  bool can_have_run(Architecture code) const {
    const Architecture machine = origin_.architecture;
    return machine == Architecture::Other || code == machine ||
           (code == Architecture::X86 && machine == Architecture::Amd64) ||
           (code == Architecture::Arm && machine == Architecture::Aarch64);
  }

  // Why the last file could not be opened.
  static std::string absence() {
    if (errno == ENOENT) return "is missing";
    if (errno == EINVAL) return "is not a regular file";
    return fmt::format("cannot be opened ({})", std::generic_category().message(errno));
  }

  const FileFinder& finder_;
  Origin origin_;
  Lazy<Opened> opened_;
};

}  // namespace

OwnedElf open_own_vdso() {
  const auto* const image = reinterpret_cast<const std::byte*>(::getauxval(AT_SYSINFO_EHDR));
  if (image == nullptr) return nullptr;
  const auto header = load<ElfW(Ehdr)>(image);  // The section headers come last.
  const size_t size = header.e_shoff + size_t{header.e_shnum} * header.e_shentsize;
  return ElfFile::of_memory({image, image + size}, "[vdso]");
}

std::unique_ptr<ModuleCode> make_file_code(const FileFinder& finder, const Module& module,
                                           const Origin& origin) {
  return std::make_unique<FileCode>(finder, module, origin);
}

std::unique_ptr<ModuleCode> make_file_code(const FileFinder& finder, const Module& module,
                                           OwnedElf file) {
  return std::make_unique<FileCode>(finder, module, std::move(file));
}

}  // namespace hotline::symbols
