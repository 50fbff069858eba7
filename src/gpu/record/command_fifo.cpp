#include "gpu/record/command_fifo.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "base/error.h"

namespace hotline::gpu::record {
namespace {

constexpr uint32_t kDump = 1;  // A path follows.
constexpr uint32_t kQuit = 2;

struct Header {
  uint32_t command;
  uint32_t size;  // With this header.
};

}  // namespace

CommandFifo::CommandFifo(std::string path) : path_(std::move(path)) {
  if (::mkfifo(path_.c_str(), 0600) != 0) fail_errno("cannot create the FIFO", path_);
  // Also for writing, so that it does not read as ended between commands.
  fifo_ = Descriptor(::open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOFOLLOW));
  if (!fifo_) fail_errno("cannot open", path_);
}

CommandFifo::~CommandFifo() { ::unlink(path_.c_str()); }

std::optional<CommandFifo::Command> CommandFifo::take() {
  char block[PIPE_BUF];
  if (const ssize_t size = ::read(fifo_.get(), block, sizeof block); size > 0)
    received_.append(block, size);
  if (received_.size() < sizeof(Header)) return std::nullopt;
  ByteReader reader(as_bytes(received_), "a command");
  const auto header = reader.read<Header>();
  if ((header.command != kDump && header.command != kQuit) || header.size < sizeof header ||
      header.size > sizeof header + PATH_MAX) {
    received_.clear();
    return std::nullopt;
  }
  if (header.size > received_.size()) return std::nullopt;
  Command command{header.command == kQuit,
                  std::string(reader.padded_string(header.size - sizeof header))};
  received_.erase(0, header.size);
  return command;
}

}  // namespace hotline::gpu::record
