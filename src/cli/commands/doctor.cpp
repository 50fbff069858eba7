#include "base/output.h"
#include "cli/commands.h"
#include "text/checkup.h"

namespace hotline::cli {
namespace {

class Doctor final : public Command {
 public:
  OptionTable options() override {
    return {{"--format FORMAT", "text, json or csv",
             store_choice<Write>(write_, {{"text", text::write_checks},
                                          {"json", text::write_checks_json},
                                          {"csv", text::write_checks_csv}})}};
  }

  int run(std::span<const std::string> /*operands*/) override {
    Output out = Output::standard();
    write_(capture::check_abilities(host::System()), out);
    out.finish();
    return 0;
  }

 private:
  using Write = void (*)(std::span<const capture::Check>, TextBuffer&);

  Write write_ = text::write_checks;
};

}  // namespace

CommandEntry doctor_command() {
  return {.name = "doctor",
          .summary = "Tell what you can measure here, and how to allow the rest",
          .make = make_command<Doctor>};
}

}  // namespace hotline::cli
