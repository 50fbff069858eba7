#include "symbols/files/debuginfod.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"
#include "base/resolved_path.h"
#include "base/users.h"
#include "base/words.h"

namespace hotline::symbols {
namespace {

// libdebuginfod brings libcurl and some thirty other libraries, too slow to load on every start.
struct Library {
  using Find = int(void* client, const void* build_id, int size, char** path);

  template <typename Function>
  Function* function(const char* name) const {
    return handle != nullptr ? reinterpret_cast<Function*>(::dlsym(handle, name)) : nullptr;
  }

  void* handle = ::dlopen("libdebuginfod.so.1", RTLD_LAZY);
  void* (*begin)() = function<void*()>("debuginfod_begin");
  void (*end)(void*) = function<void(void*)>("debuginfod_end");
  Find* find_executable = function<Find>("debuginfod_find_executable");
  Find* find_debug_info = function<Find>("debuginfod_find_debuginfo");
};

std::string environment(const char* name, const std::string& otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

bool is_closed_to_strangers(const std::string& folder) {
  const auto status = ResolvedPath(folder + '/', {.makes_folders = true}).status();
  return status && is_trusted(status->st_uid) && (status->st_mode & S_IWOTH) == 0;
}

// The library reads, writes and deletes in its cache by path, and follows whatever links it meets.
bool is_cache_safe_for_root() {
  if (const char* const given = std::getenv("DEBUGINFOD_CACHE_PATH"))
    return is_closed_to_strangers(given);
  const std::string home = environment("HOME", "/");
  const std::string former = home + "/.debuginfod_client_cache";
  if (::access(former.c_str(), F_OK) == 0) return is_closed_to_strangers(former);
  const std::string caches = environment("XDG_CACHE_HOME", home + "/.cache");
  return is_closed_to_strangers(caches) && is_closed_to_strangers(caches + "/debuginfod_client");
}

}  // namespace

std::unique_ptr<binary::ElfFile> download(const BuildId& build_id, FileRole role) {
  const char* const servers = std::getenv("DEBUGINFOD_URLS");
  if (servers == nullptr || trim(servers).empty() || build_id.empty()) return nullptr;
  if (::geteuid() == 0 && !is_cache_safe_for_root()) return nullptr;
  static const Library library;
  if (library.handle == nullptr) return nullptr;
  const std::unique_ptr<void, void (*)(void*)> client(library.begin(), library.end);
  if (!client) return nullptr;

  const auto find =
      role == FileRole::Executable ? library.find_executable : library.find_debug_info;
  const Bytes id = build_id.bytes();
  char* path = nullptr;
  const Descriptor file(find(client.get(), id.data(), static_cast<int>(id.size()), &path));
  const std::unique_ptr<char, void (*)(void*)> owned_path(path, std::free);
  if (!file) return nullptr;
  try {
    auto elf = binary::ElfFile::of_descriptor(file.get(), path);
    return elf->build_id() == build_id ? std::move(elf) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace hotline::symbols
