#include "base/output.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "text/checkup.h"

namespace hotline::cli {
namespace {

class Doctor final : public Command {
 public:
  OptionTable options() override { return {format_option(format_)}; }

  int run(std::span<const std::string> /*operands*/) override {
    Output out = Output::standard();
    text::write_checks(capture::check_abilities(host::System()), format_, out);
    out.finish();
    return 0;
  }

 private:
  text::Format format_ = text::Format::Text;
};

}  // namespace

CommandEntry doctor_command() {
  return {.name = "doctor",
          .summary = "Tell what you can measure here, and how to allow the rest",
          .make = make_command<Doctor>};
}

}  // namespace hotline::cli
