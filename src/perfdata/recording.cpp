#include "perfdata/recording.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/error.h"
#include "perfdata/decompress.h"

namespace hotline::perfdata {
namespace {

constexpr std::string_view kFirstMagic = "PERFFILE";
constexpr std::string_view kBigEndianMagic = "2ELIFREP";
constexpr uint64_t kMaxSamples = 4'000'000'000;

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status{};
  if (path == "-" || ::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

bool is_folder(const std::string& path) {
  const auto status = status_of(path);
  return status && S_ISDIR(status->st_mode);
}

[[noreturn]] void refuse_other_file(std::string_view file) {
  if (file.empty()) fail("it is empty");
  if (file.starts_with("\177ELF")) fail("it is a program, not a recording");
  for (const std::string_view packed :
       {"\x1f\x8b", "\3757zXZ", "\x28\xb5\x2f\xfd", "BZh", "PK\3\4"}) {
    if (file.starts_with(packed)) fail("it is a compressed archive; unpack it first");
  }
  fail("it is not a perf.data recording");
}

}  // namespace

bool has_magic(Bytes file) {
  const std::string_view magic = as_text(file).substr(0, kMagic.size());
  return magic == kMagic || magic == kFirstMagic || magic == kBigEndianMagic;
}

std::string main_file_of(const std::string& path) {
  if (!is_folder(path)) return path;
  if (!status_of(path + "/data")) fail("cannot read {}: it is a folder without a recording", path);
  return path + "/data";
}

Recording::Recording(std::string path, FileBytes file, Progress& progress)
    : path_(std::move(path)), name_(path_ == "-" ? "standard input" : path_) {
  files_.push_back(std::move(file));
  if (const auto status = status_of(main_file_of(path_)); status && S_ISREG(status->st_mode)) {
    written_at_ = status->st_mtim.tv_sec * uint64_t{1'000'000'000} + status->st_mtim.tv_nsec;
  }
  try {
    read(progress);
  } catch (const Error& error) {
    fail("cannot read {}: {}", name_, error.what());
  }
}

void Recording::read(Progress& progress) {
  const Bytes file = files_.front().bytes();
  read_header(file);
  if (is_pipe()) {
    read_records(file.subspan(kPipeHeaderSize), name_, false, progress);
  } else {
    metadata_.read_attributes(file, header_);
    read_data_section(file, progress);
    read_thread_files(progress);
  }
  for (const OtherRecord& other : index_.others) metadata_.read_record(other.record);
  if (attributes().size() == 0) fail("it describes no events");
  if (index_.sample_count > kMaxSamples) fail("it has more than {} samples", kMaxSamples);
  metadata_.name_events();
  for (const std::string& feature : metadata_.damaged_features) {
    warnings_.push_back(
        fmt::format("{}: the {} section is damaged and was skipped", name_, feature));
  }
}

void Recording::read_header(Bytes file) {
  if (!has_magic(file)) refuse_other_file(as_text(file));
  if (as_text(file).starts_with(kBigEndianMagic)) {
    fail("it comes from a big-endian machine, whose recordings hotline does not read");
  }
  ByteReader reader(file.subspan(kMagic.size()), "its header");
  const uint64_t size = reader.u64();
  // The first version ends before the feature bits.
  if (size != kPipeHeaderSize && size < offsetof(FileHeader, features)) {
    fail("its header has the impossible size {}", size);
  }
  if (size > file.size()) fail("it ends within its header");
  std::memcpy(&header_, file.data(), std::min<size_t>(size, sizeof header_));
}

void Recording::read_data_section(Bytes file, Progress& progress) {
  if (header_.data.offset > file.size()) fail("it ends before its data begins");
  const Bytes rest = file.subspan(header_.data.offset);
  // A recorder fills in the size last, so 0 means that it never finished.
  if (header_.data.size == 0 && !rest.empty()) {
    read_records(rest, name_, true, progress);
    warnings_.push_back(fmt::format(
        "{} is unfinished: its recorder was killed or still runs; read the {} whole samples in it",
        name_, index_.sample_count));
  } else if (header_.data.size > rest.size()) {
    read_records(rest, name_, true, progress);
    const uint64_t missing = header_.data.size - rest.size();
    warnings_.push_back(
        fmt::format("{} is cut off: {} bytes ({:.0f}%) of its data are missing; read the {} whole "
                    "samples in it",
                    name_, missing, 100.0 * missing / header_.data.size, index_.sample_count));
  } else {
    read_records(rest.first(header_.data.size), name_, false, progress);
    if (!metadata_.read_features(file, header_)) {
      warnings_.push_back(fmt::format(
          "{} is cut off: it has all its samples, but lacks part of its description", name_));
    }
  }
}

void Recording::read_thread_files(Progress& progress) {
  const bool in_folder = is_folder(path_);
  if (!in_folder && !features().has(Feature::DirectoryFormat)) return;
  if (path_ == "-") fail("it is one part of a folder; name the folder with -i");
  const std::string folder = in_folder ? path_ + "/" : path_.substr(0, path_.rfind('/') + 1);
  for (size_t number = 0;; ++number) {
    const std::string path = fmt::format("{}data.{}", folder, number);
    if (!status_of(path)) return;
    const Descriptor part = open_regular_file(path);
    if (!part) fail_errno("cannot open", path);
    files_.push_back(FileBytes::of_descriptor(part.get(), path));
    read_records(files_.back().bytes(), path, false, progress);
  }
}

void Recording::read_records(Bytes records, const std::string& name, bool expect_cut,
                             Progress& progress) {
  const auto add = [&](Bytes bytes) {
    const std::optional<Break> stop = index_.add(bytes, progress);
    if (!stop || (stop->is_cut && expect_cut)) return;
    const size_t lost = bytes.size() - stop->offset;
    warnings_.push_back(
        stop->is_cut
            ? fmt::format("{} is cut off within a record; its last {} bytes were skipped", name,
                          lost)
            : fmt::format("{} is damaged: its last {} bytes of data are not records", name, lost));
    expect_cut = true;  // The compressed records inside end early too.
  };
  const size_t first = index_.others.size();
  add(records);
  Decompressed inner = decompress(std::span(index_.others).subspan(first), progress);
  if (!inner.damage.empty()) {
    warnings_.push_back(
        fmt::format("{} is damaged: its compressed data ends early ({})", name, inner.damage));
    expect_cut = true;
  }
  if (inner.records.empty()) return;
  decompressed_.push_back(std::move(inner.records));
  add(decompressed_.back());
}

}  // namespace hotline::perfdata
