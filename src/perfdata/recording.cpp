#include "perfdata/recording.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/words.h"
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

// A recorder fills in the size of the data last, after the table of features that follows the data.
// Read as an entry of that table, a record's header would point far beyond any file.
bool is_unfinished(const FileHeader& header, const InputFile& file) {
  if (header.data.size != 0) return false;
  const FileBytes start = file.view(header.data.offset, sizeof(Section));
  const Bytes rest = start.bytes();
  if (std::ranges::all_of(header.features, [](uint64_t bits) { return bits == 0; })) {
    return !rest.empty();
  }
  if (rest.size() < sizeof(Section)) return true;
  const uint64_t first_feature = load<Section>(rest.data()).offset;
  return first_feature <= header.data.offset || first_feature > file.size();
}

// The numbers of the files "data.N" in a folder, ascending.
std::vector<uint32_t> part_numbers(const std::string& folder) {
  constexpr std::string_view kPrefix = "data.";
  std::vector<uint32_t> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder + ".", error);
       !error && entry != end(entry); entry.increment(error)) {
    const std::string name = entry->path().filename();
    const auto number = name.starts_with(kPrefix)
                            ? parse_number<uint32_t>(name.substr(kPrefix.size()))
                            : std::nullopt;
    if (number && name == fmt::format("{}{}", kPrefix, *number)) numbers.push_back(*number);
  }
  if (error) fail("cannot list {}: {}", folder, error.message());
  std::ranges::sort(numbers);
  return numbers;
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

bool has_magic(const InputFile& file) {
  const FileBytes start = file.view(0, kMagic.size());
  const std::string_view magic = start.text();
  return magic == kMagic || magic == kFirstMagic || magic == kBigEndianMagic;
}

std::string main_file_of(const std::string& path) {
  if (!is_folder(path)) return path;
  if (!status_of(path + "/data")) fail("cannot read {}: it is a folder without a recording", path);
  return path + "/data";
}

Recording::Recording(std::string path, InputFile file, Progress& progress, Extent extent)
    : extent_(extent), path_(std::move(path)), name_(path_ == "-" ? "standard input" : path_) {
  files_.push_back(std::move(file));
  try {
    read(progress);
  } catch (const Error& error) {
    fail("cannot read {}: {}", name_, error.what());
  }
}

void Recording::fail_if_shrunk() const {
  for (const InputFile& file : files_) file.fail_if_shrunk();
}

void Recording::read(Progress& progress) {
  const InputFile file = files_.front();
  read_header(file);
  if (is_pipe()) {
    read_records(file, {kPipeHeaderSize, file.size() - kPipeHeaderSize}, false, progress);
  } else {
    metadata_.read_attributes(file, header_);
    const std::string shortfall = read_data_section(file, progress);
    read_thread_files(!shortfall.empty(), progress);
    if (!shortfall.empty()) {
      warnings_.push_back(fmt::format("{} is {}; read the {} whole samples in it", name_, shortfall,
                                      index_.sample_count));
    }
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

void Recording::read_header(const InputFile& file) {
  const FileBytes start = file.view(0, sizeof header_);
  if (!has_magic(file)) refuse_other_file(start.text());
  if (start.text().starts_with(kBigEndianMagic)) {
    fail("it comes from a big-endian machine, whose recordings hotline does not read");
  }
  ByteReader reader(start.bytes().subspan(kMagic.size()), "its header");
  const uint64_t size = reader.u64();
  // The first version ends before the feature bits.
  if (size != kPipeHeaderSize && size < offsetof(FileHeader, features)) {
    fail("its header has the impossible size {}", size);
  }
  if (size > file.size()) fail("it ends within its header");
  std::memcpy(&header_, start.bytes().data(), std::min<size_t>(size, sizeof header_));
}

std::string Recording::read_data_section(const InputFile& file, Progress& progress) {
  if (header_.data.offset > file.size()) fail("it ends before its data begins");
  const Section rest{header_.data.offset, file.size() - header_.data.offset};
  if (is_unfinished(header_, file)) {
    read_records(file, rest, true, progress);
    return "unfinished: its recorder was killed or still runs";
  }
  if (header_.data.size > rest.size) {
    read_records(file, rest, true, progress);
    const uint64_t missing = header_.data.size - rest.size;
    return fmt::format("cut off: {} bytes ({:.0f}%) of its data are missing", missing,
                       100.0 * missing / header_.data.size);
  }
  const bool is_described = metadata_.read_features(file, header_);
  if (!is_described || !features().has(Feature::EventDescription)) extent_ = Extent::Whole;
  if (extent_ == Extent::Whole) read_records(file, header_.data, false, progress);
  if (!is_described) {
    warnings_.push_back(fmt::format(
        "{} is cut off: it has all its samples, but lacks part of its description", name_));
  }
  return {};
}

void Recording::read_thread_files(bool expect_cut, Progress& progress) {
  const bool in_folder = is_folder(path_);
  if (!in_folder && !features().has(Feature::DirectoryFormat)) return;
  if (path_ == "-") fail("it is one part of a folder; name the folder with -i");
  const std::string folder = in_folder ? path_ + "/" : path_.substr(0, path_.rfind('/') + 1);
  const std::vector<uint32_t> numbers = part_numbers(folder);
  for (const uint32_t number : numbers) {
    const std::string path = fmt::format("{}data.{}", folder, number);
    Descriptor part = open_regular_file(path);
    if (!part) fail_errno("cannot open", path);
    const InputFile& file = files_.emplace_back(std::move(part), path);
    if (extent_ == Extent::Whole || expect_cut)
      read_records(file, {0, file.size()}, expect_cut, progress);
  }
  uint32_t absent = 0;
  while (absent < numbers.size() && numbers[absent] == absent) ++absent;
  if (absent < numbers.size() || (absent == 0 && features().has(Feature::DirectoryFormat))) {
    warnings_.push_back(
        fmt::format("{}data.{} is missing, and with it the samples of some CPUs", folder, absent));
  }
}

void Recording::read_records(const InputFile& file, Section records, bool expect_cut,
                             Progress& progress) {
  const std::string& name = files_.size() == 1 ? name_ : file.name();
  const auto add = [&](const InputFile& source, Section part) {
    auto [stop, compressed_records] = index_.add(source, part, progress);
    if (stop && !(stop->is_cut && expect_cut)) {
      const uint64_t lost = part.offset + part.size - stop->offset;
      warnings_.push_back(
          stop->is_cut
              ? fmt::format("{} is cut off within a record; its last {} bytes were skipped", name,
                            lost)
              : fmt::format("{} is damaged: its last {} bytes of data are not records", name,
                            lost));
      expect_cut = true;  // The compressed records inside end early too.
    }
    return compressed_records;
  };
  const std::vector<Section> compressed_records = add(file, records);
  if (compressed_records.empty()) return;
  const Decompressed inner = decompress(file, compressed_records, progress);
  if (!inner.damage.empty()) {
    warnings_.push_back(
        fmt::format("{} is damaged: its compressed data ends early ({})", name, inner.damage));
    expect_cut = true;
  }
  add(inner.records, {0, inner.records.size()});
}

}  // namespace hotline::perfdata
