#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <cstring>
#include <filesystem>

#include "analysis/gpu_idle/gpu_idle.h"
#include "base/closed_pipe.h"
#include "base/output_file.h"
#include "base/users.h"
#include "cli/capture/recorder_options.h"
#include "cli/commands.h"
#include "cli/input/recording_input.h"
#include "cli/page_writer.h"
#include "host/permissions.h"
#include "text/gpu_idle/gpu_idle.h"
#include "text/overview.h"

namespace hotline::cli {
namespace {

constexpr size_t kFunctionsShown = 10;
constexpr size_t kWaitsShown = 4;

// The profile of a command that failed early looks like that of a fast one.
void tell_of_failure(const host::WorkloadExit& workload) {
  if (workload.signal != 0) {
    tell_user(fmt::format("the command was ended by a signal: {}", ::strsignal(workload.signal)));
  } else if (workload.status != 0) {
    tell_user(fmt::format("the command failed with exit status {}", workload.status));
  }
}

// For a command that the user may paste.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("%+,-./:=@_", c);
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return fmt::format("'{}'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}));
}

class Run final : public Command {
 public:
  OptionTable options() override {
    return OptionTable{{"-o, --output PAGE",
                        "The page; the recording gets its name with .data (default: hotline.html)",
                        store_text(page_.path)},
                       {"--no-off-cpu", "Do not record waiting", set(records_waiting_, false)}} +
           page_option_table(page_) + sampling_options(recorder_);
  }

  int run(std::span<const std::string> command) override {
    if (command.empty() && !has_target()) {
      fail_usage("name a command to run, as in: hotline run -- ./app");
    }
    recorder_.command.assign(command.begin(), command.end());
    recorder_.path = recording_path();
    const OutputFile trial(page_.path);  // A page that cannot be written is found before the run.
    recorder_.sampling.waiting = records_waiting_ && recorder_.sampling.target.cpus.empty();
    const capture::RecorderResult result = capture::record(recorder_, tell_user);
    try {
      present(result);
    } catch (const ClosedPipe&) {
      throw;
    } catch (const Error& error) {
      fail("{}; the recording is in {}", error.what(), recorder_.path);
    }
    return result.exit_status;
  }

 private:
  // Then the command only sets the length of the recording.
  bool has_target() const {
    return recorder_.sampling.target.has_tasks() || recorder_.sampling.target.is_system_wide();
  }

  std::string recording_path() const {
    std::filesystem::path path = page_.path;
    std::error_code unreadable;
    const bool is_special = std::filesystem::is_other(path, unreadable) ||
                            std::filesystem::is_directory(path, unreadable);
    if (path == "-" || !path.has_filename() || is_special || path.extension() == ".data") {
      fail_usage("-o names the page's file, such as out.html; the recording goes beside it");
    }
    return path.replace_extension(".data");
  }

  void present(const capture::RecorderResult& result) {
    Progress progress;
    RecordingInput input;
    input.set_path(recorder_.path);
    const Profile profile = input.load(page_load_options(page_), progress);
    const analysis::Timeline timeline = analysis::make_timeline(profile, {});
    const WrittenPage page = write_page(profile, input.binaries(), timeline, page_, progress);

    const analysis::Overview overview =
        analysis::overview_of(profile, kFunctionsShown, kWaitsShown);
    text::RunTimes times{result.length};
    if (result.workload && !has_target())
      times = {result.length, result.workload->user_nanos, result.workload->system_nanos};
    Output out = Output::standard();
    text::write_overview(overview, profile, times, out);

    text::write_gpu_idle_brief(
        analysis::explain_gpu_idle(profile, timeline, {.idle_below = page_.idle_below}), profile,
        out);
    text::write_overview_verdict(overview, out);
    out.finish();

    if (result.workload && !has_target()) tell_of_failure(*result.workload);
    for (const std::string& line : page.verdict) tell_user(line);
    if (result.misses_kernel_time) {
      tell_user("time in the kernel was not sampled; to allow it: " +
                host::command_to_allow(host::Privilege::Kernel));
    }
    tell_user(page.announcement);
    // Unlike the page, the recording stays root's.
    tell_user(fmt::format("for more in the terminal: {}hotline report -i {}",
                          sudo_caller() ? "sudo " : "", shell_word(recorder_.path)));
  }

  capture::RecorderOptions recorder_;
  PageOptions page_;
  bool records_waiting_ = true;
};

}  // namespace

CommandEntry run_command() {
  return {"run", "Profile a command: print where its time went, and write the page",
          Operands::Workload, "[--] COMMAND...", make_command<Run>};
}

}  // namespace hotline::cli
