#include "host/control.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/resolved_path.h"
#include "base/words.h"

namespace hotline::host {
namespace {

constexpr size_t kLongestLine = 4096;

int inherited_descriptor(std::string_view text) {
  const int fd = parse_number<int>(text).value_or(-1);
  if (::fcntl(fd, F_GETFD) < 0) fail_usage("'{}' is not an open file descriptor", text);
  return fd;
}

// For reading and writing, so that opening never waits and a writer's leaving is no end of file.
Descriptor open_fifo(const std::string& path) {
  ResolvedPath found(path);
  if (found.is_reached() && (!found.status() || !S_ISFIFO(found.status()->st_mode)))
    fail_usage("'{}' is not a FIFO; make one with mkfifo", path);
  Descriptor fifo = found.open(O_RDWR);
  if (!fifo) found.fail("cannot open");
  return fifo;
}

ControlCommand parse_command(std::string_view line) {
  using enum ControlCommand::Kind;
  const std::string_view verb = line.substr(0, line.find(' '));
  const std::string argument(trim(line.substr(verb.size())));
  if (verb == "enable") return {Enable, argument};
  if (verb == "disable") return {Disable, argument};
  if (line == "stop") return {Stop, ""};
  if (line == "ping") return {Ping, ""};
  return {Unknown, std::string(line)};
}

}  // namespace

Control::Control(std::string_view spelling) {
  const std::vector<std::string_view> ends =
      split_words(spelling.substr(spelling.find(':') + 1), ",");
  const bool is_fifo = spelling.starts_with("fifo:");
  if ((!is_fifo && !spelling.starts_with("fd:")) || ends.empty() || ends.size() > 2) {
    fail_usage("'{}' is neither fd:CTL[,ACK] nor fifo:CTL[,ACK]", spelling);
  }
  const auto open_end = [is_fifo](std::string_view end, Descriptor& fifo) {
    if (!is_fifo) return inherited_descriptor(end);
    fifo = open_fifo(std::string(end));
    return fifo.get();
  };
  commands_ = open_end(ends[0], command_fifo_);
  if (ends.size() == 2) answers_ = open_end(ends[1], answer_fifo_);
}

std::optional<ControlCommand> Control::next() {
  // A byte at a time, so that what is left over keeps the descriptor readable.
  for (pollfd ready{descriptor(), POLLIN, 0}; !closed_ && ::poll(&ready, 1, 0) > 0;) {
    char byte = 0;
    closed_ = TEMP_FAILURE_RETRY(::read(commands_, &byte, 1)) != 1;
    if (byte != '\n' && byte != '\0') {
      if (line_.size() < kLongestLine) line_ += byte;
    } else if (const std::string line = std::exchange(line_, ""); !trim(line).empty()) {
      return parse_command(trim(line));
    }
  }
  // perf takes a command without its line end too, and programs rely on that.
  if (parse_command(line_).kind == ControlCommand::Kind::Unknown) return std::nullopt;
  return parse_command(std::exchange(line_, ""));
}

void Control::acknowledge() const {
  // Programs written for perf read five bytes, the NUL among them.
  constexpr std::string_view kAnswer("ack\n\0", 5);
  // A controller that has gone, or never reads, must neither end nor stall the measurement.
  pollfd ready{answers_, POLLOUT, 0};
  if (::poll(&ready, 1, 0) > 0 && ready.revents == POLLOUT) {
    write_all(answers_, as_bytes(kAnswer), "the answer to --control");
  }
}

}  // namespace hotline::host
