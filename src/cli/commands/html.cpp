#include "base/output.h"
#include "cli/commands.h"
#include "cli/input/recording_input.h"
#include "cli/input/timeline_input.h"
#include "cli/page_writer.h"
#include "text/clock_alignment.h"

namespace hotline::cli {
namespace {

class HtmlCommand : public Command {
 public:
  OptionTable options() override {
    return input_.options() +
           OptionTable{
               {"-o, --output PAGE", "The page; - is standard output (default: hotline.html)",
                store_text(page_.path)},
               logs_.stat_option()} +
           page_option_table(page_) + logs_.gpu_options();
  }

  int run(std::span<const std::string> operands) override {
    input_.take_operands(operands);
    if (input_.reads(page_.path) || logs_.reads(page_.path)) {
      fail_usage("the page would replace {}, which it is made from", page_.path);
    }
    // Beside other files, a perf.data that merely lies here may be from any other run.
    const bool has_recording = input_.was_named() || !logs_.has_files();
    Progress progress;
    const Profile profile =
        has_recording ? input_.load(page_load_options(page_), progress) : Profile();
    const analysis::Timeline timeline = logs_.load(profile, progress);
    if (page_.title.empty() && profile.origin.command.empty() && input_.path()) {
      page_.title = file_name(*input_.path());
    }
    page_.source_search.symfs = input_.symfs();
    const WrittenPage page = write_page(profile, input_.binaries(), timeline, page_, progress);

    if (has_recording && profile.samples.size() == 0) tell_user("the recording has no samples");
    for (const std::string& line : text::alignment_lines(timeline)) tell_user(line);
    for (const std::string& line : page.verdict) tell_user(line);
    if (page_.path != "-") tell_user(page.announcement);
    return 0;
  }

 private:
  RecordingInput input_;
  TimelineInput logs_;
  PageOptions page_;
};

}  // namespace

CommandEntry html_command() {
  return {.name = "html",
          .summary = "Write one offline page, from GPU load to instructions",
          .operands = Operands::Anywhere,
          .operand_usage = "[FILE]",
          .make = make_command<HtmlCommand>};
}

}  // namespace hotline::cli
