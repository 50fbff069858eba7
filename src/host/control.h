// --control: another program switches measuring on and off, in perf's protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace hotline::host {

struct ControlCommand {
  enum class Kind : uint8_t { Enable, Disable, Stop, Ping, Unknown };
  Kind kind = Kind::Unknown;
  std::string argument;  // The event of "enable EVENT", "" for all; the whole line if Unknown.
};

class Control {
 public:
  // "fd:CTL[,ACK]" or "fifo:CTL[,ACK]". Throws a UsageError.
  explicit Control(std::string_view spelling);

  // For poll(). It is -1, which poll() passes over, once the other side has closed.
  int descriptor() const { return closed_ ? -1 : commands_; }
  // The next whole command; never waits. Call acknowledge() once it has taken effect.
  std::optional<ControlCommand> next();
  void acknowledge() const;

 private:
  int commands_ = -1;
  int answers_ = -1;
  Descriptor command_fifo_;
  Descriptor answer_fifo_;
  std::string line_;
  bool closed_ = false;
};

}  // namespace hotline::host
