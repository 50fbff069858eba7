// The flags that say which recording to read and where its binaries are, and the reading itself.
// Damage to the file is reported here, on standard error, so that every command tells it alike.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/input_file.h"
#include "base/progress.h"
#include "cli/options.h"
#include "ingest/load_options.h"
#include "profile/profile.h"
#include "symbols/search_options.h"

namespace hotline::perfdata {
class Recording;
}
namespace hotline::symbols {
class Binaries;
}

namespace hotline::cli {

class RecordingInput {
 public:
  RecordingInput();
  RecordingInput(const RecordingInput&) = delete;
  RecordingInput& operator=(const RecordingInput&) = delete;
  ~RecordingInput();

  // -i and -f.
  OptionTable file_options();
  // Those, and the flags that say where binaries are.
  OptionTable options();

  // For a command whose only operand is the recording, in place of -i.
  void take_operands(std::span<const std::string> operands);

  bool was_named() const { return path_.has_value(); }
  // Whether one was named, or lies under the usual name.
  bool is_at_hand() const;
  // Whether the recording is that file, under any name.
  bool reads(const std::string& path) const;
  const std::optional<std::string>& path() const { return path_; }
  void set_path(std::string path) { path_ = std::move(path); }
  // For a path that has been opened already, and might be a pipe.
  void set_file(InputFile file) { file_ = std::move(file); }

  // Another recording, whose binaries are looked for in the same places.
  std::unique_ptr<RecordingInput> sibling(std::string path);

  // Before it is opened: no sample will be read, so none need be found.
  void want_only_description() { wants_samples_ = false; }

  // These open the recording on first use.
  const InputFile& file(Progress& progress);
  // Only for a perf.data. The next two also take `perf script` text and folded stacks.
  const perfdata::Recording& recording(Progress& progress);
  Table<EventId, Event> events(Progress& progress);
  Profile load(const ingest::LoadOptions& wanted, Progress& progress);
  // Does the work of the next load() without a word, so that several can run at once.
  void load_ahead(const ingest::LoadOptions& wanted, Progress& progress);
  // Once it has been opened: whether it is text, which can be loaded only once.
  bool is_text() const { return recording_ == nullptr; }
  // After load(), for a perf.data. It prints no warnings, and may run on another thread.
  Profile load_again(const ingest::LoadOptions& wanted);

  symbols::Binaries& binaries();
  const std::string& symfs() const { return search_.symfs; }

 private:
  void open(Progress& progress);
  // Reads the recording if it is text, and tells whether it is.
  bool read_text(Progress& progress);
  Profile with_file_warnings(Profile profile) const;

  std::optional<std::string> path_;
  symbols::SearchOptions search_;
  std::optional<InputFile> file_;
  std::shared_ptr<const perfdata::Recording> recording_;
  std::optional<Profile> text_profile_;  // Until load() hands it out.
  std::optional<Profile> loaded_ahead_;
  bool wants_samples_ = true;
  bool has_told_warnings_ = false;
  std::unique_ptr<symbols::Binaries> binaries_;
};

}  // namespace hotline::cli
