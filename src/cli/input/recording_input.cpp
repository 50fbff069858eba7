#include "cli/input/recording_input.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/input/same_file.h"
#include "ingest/description.h"
#include "ingest/load.h"
#include "ingest/text/text_recording.h"

namespace hotline::cli {
namespace {

constexpr const char* kUsualPath = "perf.data";
constexpr const char* kPathOfRun = "hotline.data";

bool reads_from_pipe() {
  struct stat status{};
  return ::fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode);
}

void tell_warnings(const std::vector<std::string>& warnings, Progress& progress) {
  if (!warnings.empty()) progress.finish();
  for (const std::string& warning : warnings) tell_user(warning);
}

}  // namespace

RecordingInput::RecordingInput() = default;
RecordingInput::~RecordingInput() = default;

OptionTable RecordingInput::file_options() {
  return {
      {"-i, --input FILE", "The recording; - is standard input (default: perf.data)",
       store_text(path_)},
      {"-f, --force", "Read a file that another user owns (always so)", already_so()},
  };
}

OptionTable RecordingInput::options() {
  return file_options() +
         OptionTable{
             {"--symfs DIR", "Look for binaries under this root", store_text(search_.symfs)},
             {"--symbol-path DIR", "Also search this folder for binaries, by build id",
              append_text(search_.symbol_paths)},
             {"--kallsyms FILE", "The recorded kernel's symbols", store_text(search_.kallsyms)},
             {"-k, --vmlinux FILE", "The recorded kernel's file, for its code and source lines",
              store_text(search_.vmlinux)},
         };
}

void RecordingInput::take_operands(std::span<const std::string> operands) {
  for (const std::string& operand : operands) {
    if (path_) fail_usage("unexpected word '{}': this command reads one recording", operand);
    path_ = operand;
  }
}

bool RecordingInput::is_at_hand() const { return path_ || ::access(kUsualPath, F_OK) == 0; }

bool RecordingInput::reads(const std::string& path) const {
  return is_same_file(path_.value_or(kUsualPath), path);
}

bool RecordingInput::read_text(Progress& progress) {
  if (recording_ || text_profile_) return text_profile_.has_value();
  if (perfdata::has_magic(file(progress))) return false;
  const FileBytes whole = file_->whole();
  const std::string_view text = whole.text();
  const std::optional<ingest::TextFormat> format = ingest::text_format_of(text);
  if (!format) return false;
  text_profile_ = ingest::read_text_recording(text, *format, progress);
  file_->fail_if_shrunk();
  tell_warnings(text_profile_->diagnostics.warnings, progress);
  return true;
}

std::unique_ptr<RecordingInput> RecordingInput::sibling(std::string path) {
  auto input = std::make_unique<RecordingInput>();
  input->path_ = std::move(path);
  input->search_ = search_;
  input->binaries_ = binaries().sibling();
  return input;
}

const InputFile& RecordingInput::file(Progress& progress) {
  if (file_) return *file_;
  progress.stage("opening the recording");
  // Without -i, a pipe comes first, as in perf. Scripts often have an empty one as their input.
  if (!path_ && reads_from_pipe() && file_.emplace("-").size() > 0) return *file_;
  if (!is_at_hand() && ::access(kPathOfRun, F_OK) == 0)
    fail("there is no {} here; to read what hotline run recorded, add -i {}", kUsualPath,
         kPathOfRun);
  if (!path_) path_ = kUsualPath;
  return file_.emplace(perfdata::main_file_of(*path_));
}

void RecordingInput::open(Progress& progress) {
  if (recording_) return;
  const InputFile& opened = file(progress);
  recording_ = std::make_shared<perfdata::Recording>(
      path_.value_or("-"), opened, progress,
      wants_samples_ ? perfdata::Extent::Whole : perfdata::Extent::Description);
}

const perfdata::Recording& RecordingInput::recording(Progress& progress) {
  open(progress);
  if (!std::exchange(has_told_warnings_, true)) tell_warnings(recording_->warnings(), progress);
  return *recording_;
}

Table<EventId, Event> RecordingInput::events(Progress& progress) {
  if (read_text(progress)) return text_profile_->events;
  return ingest::describe_events(recording(progress));
}

Profile RecordingInput::load(const ingest::LoadOptions& wanted, Progress& progress) {
  if (read_text(progress)) {
    if (!wanted.stacks) text_profile_->samples.stack.resize(0);
    return *std::exchange(text_profile_, std::nullopt);
  }
  recording(progress);
  if (!loaded_ahead_) load_ahead(wanted, progress);
  Profile profile = *std::exchange(loaded_ahead_, std::nullopt);
  tell_warnings(profile.diagnostics.warnings, progress);
  return with_file_warnings(std::move(profile));
}

void RecordingInput::load_ahead(const ingest::LoadOptions& wanted, Progress& progress) {
  if (!perfdata::has_magic(file(progress))) return;
  open(progress);
  loaded_ahead_ = ingest::load(recording_, wanted, binaries(), progress);
}

Profile RecordingInput::load_again(const ingest::LoadOptions& wanted) {
  Progress progress;
  return with_file_warnings(ingest::load(recording_, wanted, binaries(), progress));
}

// The profile carries all of them, for results that are read later, such as the page.
Profile RecordingInput::with_file_warnings(Profile profile) const {
  const std::vector<std::string>& told = recording_->warnings();
  profile.diagnostics.warnings.insert(profile.diagnostics.warnings.begin(), told.begin(),
                                      told.end());
  return profile;
}

symbols::Binaries& RecordingInput::binaries() {
  if (!binaries_) binaries_ = std::make_unique<symbols::Binaries>(search_);
  return *binaries_;
}

}  // namespace hotline::cli
