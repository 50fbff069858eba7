#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/parallel.h"
#include "base/printable.h"

namespace hotline {

Output::Output(const std::string& path) : fd_(STDOUT_FILENO), name_(path) {
  if (path == "-") {
    name_ = "standard output";
    return;
  }
  struct stat status{};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    owned_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    // Through a link, replace the file that it points to, as a shell's redirection would.
    final_path_ = exists ? std::filesystem::canonical(path).string() : path;
    draft_path_ = fmt::format("{}.{}.part", final_path_, ::getpid());
    owned_ = Descriptor(::open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               exists ? status.st_mode & 0777 : 0666));
  }
  if (!owned_) fail_errno("cannot create", path);
  fd_ = owned_.get();
}

Output::~Output() {
  if (!draft_path_.empty()) ::unlink(draft_path_.c_str());
}

bool Output::is_terminal() const { return ::isatty(fd_) != 0; }

bool Output::is_file() const {
  struct stat status{};
  return ::fstat(fd_, &status) == 0 && !S_ISFIFO(status.st_mode) && !is_terminal();
}

void Output::flush() {
  write_all(fd_, as_bytes(view()), name_);
  clear();
}

void Output::write(std::string_view text) {
  flush();
  write_all(fd_, as_bytes(text), name_);
}

void Output::flush_if_full() {
  if (size() >= size_t{256} << 10) flush();
}

void Output::write_pieces(size_t count, FunctionRef<void(size_t, TextBuffer&)> render) {
  flush();
  struct alignas(128) Slot {  // No two threads write to one cache line.
    TextBuffer text;
  };
  std::vector<Slot> slots(pipeline_slots());
  parallel_pipeline(
      count,
      [&](size_t piece, size_t slot) {
        slots[slot].text.clear();
        render(piece, slots[slot].text);
      },
      [&](size_t /*piece*/, size_t slot) { write(slots[slot].text.view()); });
}

void Output::finish() {
  flush();
  if (owned_ && ::close(owned_.release()) != 0) fail_errno("cannot write", name_);
  if (draft_path_.empty()) return;
  if (::rename(draft_path_.c_str(), final_path_.c_str()) != 0) fail_errno("cannot create", name_);
  draft_path_.clear();
}

void tell_user(std::string_view message) {
  std::fputs(fmt::format("hotline: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace hotline
