// The files that -gsplit-dwarf leaves most of the DWARF in: a .dwo for each unit, or one .dwp
// package of them all. Each is opened once. Any thread may ask.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "binary/dwarf/sections.h"

namespace hotline::binary {

// What a skeleton says about its split unit.
struct SplitName {
  uint64_t id = 0;
  std::string_view file;
  std::string_view folder;  // Where it was compiled.
};

class SplitFiles {
 public:
  // They are looked for beside each of these: the binary and its debug file.
  explicit SplitFiles(const std::vector<std::string>& neighbours);

  // Offers sections that may hold the unit, until one is taken. They live as long as this object.
  bool offer(const SplitName& name, FunctionRef<bool(const DwarfSections&)> take);

 private:
  const ElfFile* open(const std::string& path);

  std::vector<std::string> neighbours_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<ElfFile>> files_;  // Null for a path that has none.
};

}  // namespace hotline::binary
