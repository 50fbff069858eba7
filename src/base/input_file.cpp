#include "base/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/memory_limits.h"
#include "base/resolved_path.h"
#include "base/temporary_file.h"
#include "base/timespec.h"

namespace hotline {
namespace {

constexpr size_t kStep = size_t{1} << 20;

// Inputs leave most of the memory to the tables that are made from them.
bool has_room_for_input(uint64_t more) {
  constexpr uint64_t kAlwaysFits = uint64_t{8} << 20;  // Spares small jobs the looking.
  const uint64_t total = Pages::total_in_memory() + more;
  return total <= kAlwaysFits || total <= std::min(memory_limit(), address_space_limit()) / 4;
}

InputFile read_to_end(const Descriptor& stream, const std::string& name) {
  ::fcntl(stream.get(), F_SETPIPE_SZ, kStep);  // Fewer wake-ups, if it is a pipe.
  Spool spool(name);
  for (;;) {
    const std::span<std::byte> room = spool.room();
    const ssize_t got = TEMP_FAILURE_RETRY(::read(stream.get(), room.data(), room.size()));
    if (got < 0) fail_errno("cannot read", name);
    if (got == 0) return std::move(spool).finish();
    spool.advance(got);
  }
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : InputFile(open_input(path), path == "-" ? "standard input" : path) {}

InputFile::InputFile(Descriptor file, std::string name) : name_(std::move(name)) {
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) fail_errno("cannot read", name_);
  // Files under /proc claim to be empty.
  if (!S_ISREG(status.st_mode) || status.st_size == 0) {
    *this = read_to_end(file, name_);
    return;
  }
  size_ = status.st_size;
  written_at_ = nanos_of(status.st_mtim);
  if (has_room_for_input(size_)) {
    whole_ = std::make_shared<Pages>(Pages::of_file(file.get(), 0, size_, name_));
  }
  file_ = std::make_shared<Descriptor>(std::move(file));
}

InputFile InputFile::of_memory(Bytes bytes, std::string name) {
  Spool spool(std::move(name));
  while (!bytes.empty()) {
    const std::span<std::byte> room = spool.room();
    const size_t size = std::min(room.size(), bytes.size());
    std::ranges::copy(bytes.first(size), room.begin());
    spool.advance(size);
    bytes = bytes.subspan(size);
  }
  return std::move(spool).finish();
}

FileBytes InputFile::view(uint64_t offset, uint64_t size) const {
  if (offset >= size_ || size == 0) return {};
  size = std::min(size, size_ - offset);
  if (whole_) return {whole_, {whole_->data() + offset, size}};
  const uint64_t lead = offset % ::getpagesize();
  const auto window =
      std::make_shared<Pages>(Pages::of_file(file_->get(), offset - lead, size + lead, name_));
  return {window, {window->data() + lead, size}};
}

Bytes InputFile::read(uint64_t offset, std::span<std::byte> buffer) const {
  buffer = buffer.first(std::min<uint64_t>(buffer.size(), size_ - std::min(offset, size_)));
  if (!file_) {
    std::ranges::copy(view(offset, buffer.size()).bytes(), buffer.begin());
    return buffer;
  }
  for (size_t filled = 0; filled < buffer.size();) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(::pread(file_->get(), &buffer[filled], buffer.size() - filled,
                                   static_cast<off_t>(offset + filled)));
    if (got < 0) fail_errno("cannot read", name_);
    if (got == 0) fail_changed();
    filled += got;
  }
  return buffer;
}

void InputFile::fail_if_shrunk() const {
  struct stat status{};
  if (file_ && ::fstat(file_->get(), &status) == 0 && std::cmp_less(status.st_size, size_)) {
    fail_changed();
  }
}

void InputFile::fail_changed() const { fail("{} changed while it was being read", name_); }

std::span<std::byte> Spool::room() {
  if (buffer_.capacity() < buffered_ + kStep / 4) {
    // Without a folder for temporary files, memory is all that there is.
    if (!file_ && buffered_ > 0 && !has_room_for_input(kStep)) file_ = open_temporary_file();
    if (file_) write_out();
    buffer_.reserve(buffered_ + (size() == 0 ? kStep / 4 : kStep));
  }
  return {buffer_.data() + buffered_, std::min(kStep, buffer_.capacity() - buffered_)};
}

void Spool::write_out() {
  write_all(file_.get(), {buffer_.data(), buffered_}, name_of_temporary_file());
  if (written_ == 0) buffer_ = {};
  written_ += std::exchange(buffered_, 0);
}

InputFile Spool::finish() && {
  InputFile input;
  input.size_ = size();
  if (file_) {
    write_out();
    input.file_ = std::make_shared<Descriptor>(std::move(file_));
  } else {
    input.whole_ = std::make_shared<Pages>(std::move(buffer_));
  }
  input.name_ = std::move(name_);
  return input;
}

}  // namespace hotline
