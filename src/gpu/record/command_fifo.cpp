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
constexpr PathRules kOwnName{.follows_last_link = false};

struct Header {
  uint32_t command;
  uint32_t size;  // With this header.
};

}  // namespace

CommandFifo::CommandFifo(const std::string& path) : place_(path, kOwnName) {
  if (!place_.may_replace() || ::mkfifoat(place_.folder(), place_.name().c_str(), 0600) != 0)
    place_.fail("cannot create the FIFO");
  // Also for writing, so that it does not read as ended between commands.
  ResolvedPath made(path, kOwnName);
  const auto& status = made.status();
  if (!status || !S_ISFIFO(status->st_mode) || status->st_uid != ::geteuid())
    fail("the FIFO {} was replaced as it was made", path);
  fifo_ = made.open(O_RDWR | O_NONBLOCK);
  if (!fifo_) made.fail("cannot open");
}

CommandFifo::~CommandFifo() { ::unlinkat(place_.folder(), place_.name().c_str(), 0); }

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
