#include "base/output.h"
#include "cli/commands.h"
#include "cli/input/recording_input.h"
#include "text/recording/event_list.h"

namespace hotline::cli {
namespace {

using text::EventDetail;

class Evlist : public Command {
 public:
  OptionTable options() override {
    return input_.file_options() +
           OptionTable{
               {"-F, --freq", "Show each event's sampling rate", set(detail_, EventDetail::Rate)},
               {"-v, --verbose", "Show each event's attributes",
                set(detail_, EventDetail::Attribute)},
               {"-g, --group", "Show groups", set(detail_, EventDetail::Groups)},
               {"--trace-fields", "Show tracepoints' fields",
                set(detail_, EventDetail::TraceFields)},
           };
  }

  int run(std::span<const std::string> operands) override {
    input_.take_operands(operands);
    Progress progress;
    Output out = Output::standard();
    input_.want_only_description();
    text::write_event_list(input_.recording(progress), input_.events(progress), detail_, out);
    progress.finish();
    out.finish();
    return 0;
  }

 private:
  RecordingInput input_;
  EventDetail detail_ = EventDetail::Name;
};

}  // namespace

CommandEntry evlist_command() {
  return {"evlist", "List a recording's events", Operands::Anywhere, "[FILE]",
          make_command<Evlist>};
}

}  // namespace hotline::cli
