#include "symbols/files/file_finder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/function_ref.h"
#include "base/parallel.h"
#include "binary/checksums.h"
#include "symbols/files/debuginfod.h"

namespace hotline::symbols {
namespace {

namespace fs = std::filesystem;
using binary::ElfFile;

constexpr std::string_view kDebugRoot = "/usr/lib/debug";

OwnedElf first_that(const std::vector<std::string>& paths, FunctionRef<bool(const ElfFile&)> fits) {
  for (const std::string& path : paths) {
    if (OwnedElf file = ElfFile::open_or_null(path); file && fits(*file)) return file;
  }
  return nullptr;
}

std::string by_build_id(std::string_view folder, const BuildId& build_id) {
  return fmt::format("{}/.build-id/{}", folder, build_id.hex().insert(2, "/"));
}

std::string cache_folder_of(const SearchOptions& options) {
  if (!options.symfs.empty()) return options.symfs + "/.debug";
  if (const char* const folder = std::getenv("PERF_BUILDID_DIR")) return folder;
  const char* const home = std::getenv("HOME");
  return fmt::format("{}/.debug", home != nullptr ? home : "");
}

void require_folder(const char* option, const std::string& path) {
  if (::access((path + '/').c_str(), X_OK) != 0)
    fail_errno(fmt::format("cannot use {}", option), path);
}

std::multimap<BuildId, std::string> scan(const std::vector<std::string>& folders) {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    const auto first = static_cast<ptrdiff_t>(paths.size());
    std::error_code error;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                           error);
    for (; !error && entry != end(entry); entry.increment(error)) paths.push_back(entry->path());
    std::sort(paths.begin() + first, paths.end());
  }
  std::vector<BuildId> ids(paths.size());
  parallel_for(paths.size(), [&](size_t index) {
    if (const OwnedElf file = ElfFile::open_or_null(paths[index])) ids[index] = file->build_id();
  });
  std::multimap<BuildId, std::string> by_id;
  for (size_t index = 0; index < paths.size(); ++index) {
    if (!ids[index].empty()) by_id.emplace(ids[index], std::move(paths[index]));
  }
  return by_id;
}

}  // namespace

FileFinder::FileFinder(SearchOptions options)
    : options_(std::move(options)), cache_folder_(cache_folder_of(options_)) {
  if (!options_.symfs.empty()) require_folder("--symfs", options_.symfs);
  for (const std::string& folder : options_.symbol_paths) require_folder("--symbol-path", folder);
  if (!options_.vmlinux.empty()) ElfFile::open(options_.vmlinux);  // Throws if it is none.
}

std::string FileFinder::local_path(std::string_view recorded_path) const {
  const bool needs_slash = !options_.symfs.empty() && !recorded_path.starts_with('/');
  return fmt::format("{}{}{}", options_.symfs, needs_slash ? "/" : "", recorded_path);
}

std::string FileFinder::cache_path(const BuildId& build_id, std::string_view name) const {
  return fmt::format("{}/{}", by_build_id(cache_folder_, build_id), name);
}

std::vector<std::string> FileFinder::stored_paths(const BuildId& build_id) const {
  std::vector<std::string> paths;
  std::vector<std::string> stores = options_.symbol_paths;
  stores.push_back(local_path(kDebugRoot));
  for (const std::string& store : stores) {
    paths.push_back(by_build_id(store, build_id) + ".debug");
    paths.push_back(by_build_id(store, build_id));
  }
  for (const char* name : {"debug", "elf", "vdso"}) paths.push_back(cache_path(build_id, name));
  paths.push_back(by_build_id(cache_folder_, build_id));  // Before perf 4.8.
  return paths;
}

std::vector<std::string> FileFinder::scanned_paths(const BuildId& build_id) const {
  const auto& by_id = scanned_.get([&] { return scan(options_.symbol_paths); });
  std::vector<std::string> paths;
  for (auto [at, end] = by_id.equal_range(build_id); at != end; ++at) paths.push_back(at->second);
  return paths;
}

OwnedElf FileFinder::find_binary(const BuildId& build_id, std::vector<std::string> paths,
                                 Downloads downloads) const {
  if (build_id.empty()) return nullptr;
  const auto fits = [&](const ElfFile& file) {
    return file.build_id() == build_id && file.has_code();
  };
  OwnedElf file = first_that(paths, fits);
  if (!file) file = first_that(stored_paths(build_id), fits);
  if (!file) file = first_that(scanned_paths(build_id), fits);
  if (!file && downloads == Downloads::IfSetUp) file = download(build_id, FileRole::Executable);
  return file ? std::move(file) : find_debug_file_by_id(build_id, std::move(paths), downloads);
}

OwnedElf FileFinder::find_debug_file_by_id(const BuildId& build_id, std::vector<std::string> paths,
                                           Downloads downloads) const {
  if (build_id.empty()) return nullptr;
  std::ranges::move(stored_paths(build_id), std::back_inserter(paths));
  const auto first_with = [&](std::string_view section) {
    const auto fits = [&](const ElfFile& file) {
      return file.build_id() == build_id && file.section(section) != nullptr;
    };
    OwnedElf file = first_that(paths, fits);
    return file ? std::move(file) : first_that(scanned_paths(build_id), fits);
  };
  OwnedElf file = first_with(".debug_info");
  if (!file && downloads == Downloads::IfSetUp) file = download(build_id, FileRole::DebugInfo);
  if (!file) file = first_with(".symtab");
  return file ? std::move(file) : first_with(".debug_str");  // All that dwz may have shared.
}

OwnedElf FileFinder::find_debug_file(const ElfFile& binary, std::string_view recorded_path,
                                     Downloads downloads) const {
  std::vector<std::string> paths;
  const Bytes link = binary.contents(".gnu_debuglink");
  if (const std::string_view name = binary::string_at(link, 0); !name.empty()) {
    const fs::path folder = fs::path(binary.path()).parent_path();
    const fs::path mirror = local_path(std::string(kDebugRoot).append(recorded_path));
    paths = {folder / name, folder / ".debug" / name, mirror.parent_path() / name};
  }
  if (!binary.build_id().empty()) {
    for (const char* const suffix : {".debug", ""})
      paths.push_back(local_path(fmt::format("{}{}{}", kDebugRoot, recorded_path, suffix)));
    return find_debug_file_by_id(binary.build_id(), std::move(paths), downloads);
  }
  if (link.size() < sizeof(uint32_t)) return nullptr;
  const auto checksum = load<uint32_t>(link.last(sizeof(uint32_t)).data());
  return first_that(paths, [&](const ElfFile& file) {
    return binary::debug_link_checksum(file.bytes()) == checksum;
  });
}

OwnedElf FileFinder::find_shared_debug_file(const ElfFile& debug_file) const {
  const Bytes link = debug_file.contents(".gnu_debugaltlink");
  const std::string_view name = binary::string_at(link, 0);
  if (name.size() >= link.size()) return nullptr;
  std::error_code ignored;
  const fs::path folder = fs::canonical(debug_file.path(), ignored).parent_path();
  return find_debug_file_by_id(
      BuildId(link.subspan(name.size() + 1)),
      {name.starts_with('/') ? local_path(name) : (folder / name).string()}, Downloads::IfSetUp);
}

}  // namespace hotline::symbols
