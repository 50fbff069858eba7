// The code that live processes have mapped. A file is opened as soon as it is mapped, and so stays
// readable after it has been deleted or its container has gone. What no process has used for a
// while is closed, which keeps a long recording's memory flat.
#pragma once

#include <sys/stat.h>

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "profile/task_events.h"
#include "symbols/binaries.h"
#include "unwind/code_rules.h"

namespace hotline::capture {

// Immutable, so any thread may use it.
struct Binary {
  Module module;
  std::unique_ptr<symbols::ModuleCode> code;  // Null unless it is a file, or the vdso, and open.
  std::optional<unwind::CodeRules> rules;
  struct stat status{};

  // Whether the file has been overwritten in place since it was opened.
  bool has_changed() const;
};

struct PlacedBinary {
  std::shared_ptr<const Binary> binary;
  uint64_t load_bias = 0;  // An address less this is an offset.
};

// Its Binaries must not be used once it is gone.
class BinaryPool {
 public:
  BinaryPool();

  PlacedBinary place(const Mapped& mapped);
  // Closes what has been unused since the last call. True if there was any.
  bool close_unused();

 private:
  struct Entry {
    std::shared_ptr<const Binary> binary;
    bool was_used = true;
  };

  std::shared_ptr<const Binary> open(Module module, const Mapped& mapped) const;

  symbols::Binaries finder_;
  std::map<std::tuple<std::string, BuildId, std::optional<Inode>>, Entry> entries_;
  std::vector<std::shared_ptr<const Binary>> replaced_;
};

}  // namespace hotline::capture
