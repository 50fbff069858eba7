// The FIFO through which i915-perf-control and xe-perf-control steer a recorder. Only its owner may
// write to it, since a command makes the recorder write a file.
#pragma once

#include <optional>
#include <string>

#include "base/resolved_path.h"

namespace hotline::gpu::record {

class CommandFifo {
 public:
  struct Command {
    bool quits = false;
    std::string dump_path;
  };

  explicit CommandFifo(const std::string& path);
  CommandFifo(const CommandFifo&) = delete;
  CommandFifo& operator=(const CommandFifo&) = delete;
  ~CommandFifo();

  // For poll().
  int descriptor() const { return fifo_.get(); }
  // Never waits.
  std::optional<Command> take();

 private:
  ResolvedPath place_;
  Descriptor fifo_;
  std::string received_;
};

}  // namespace hotline::gpu::record
