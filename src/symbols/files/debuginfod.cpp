#include "symbols/files/debuginfod.h"

#include <dlfcn.h>

#include <cstdlib>

#include "base/error.h"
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

}  // namespace

std::unique_ptr<binary::ElfFile> download(const BuildId& build_id, FileRole role) {
  const char* const servers = std::getenv("DEBUGINFOD_URLS");
  if (servers == nullptr || trim(servers).empty() || build_id.empty()) return nullptr;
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
