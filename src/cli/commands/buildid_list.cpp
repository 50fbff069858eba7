#include "base/output.h"
#include "base/printable.h"
#include "binary/elf_file.h"
#include "cli/commands.h"
#include "cli/input/recording_input.h"
#include "ingest/build_ids.h"

namespace hotline::cli {
namespace {

class BuildIdList : public Command {
 public:
  OptionTable options() override {
    return input_.file_options() +
           OptionTable{
               {"-H, --with-hits", "Only the binaries that have samples", set(with_hits_)},
               {"-k, --kernel", "Only the recorded kernel's id", set(kernel_only_)},
           };
  }

  int run(std::span<const std::string> operands) override {
    input_.take_operands(operands);
    Progress progress;
    Output out = Output::standard();
    if (input_.file(progress).view(0, 4).text() == "\177ELF") {
      list_program(out, progress);
    } else {
      list_recording(out, progress);
    }
    progress.finish();
    out.finish();
    return 0;
  }

 private:
  void list_program(Output& out, Progress& progress) {
    const FileBytes file = input_.file(progress).whole();
    const Bytes image = file.bytes();
    const BuildId id =
        binary::ElfFile::of_memory({image.begin(), image.end()}, "the program")->build_id();
    if (id.empty()) fail("the program has no build id");
    out.format("{}\n", id.hex());
  }

  void list_recording(Output& out, Progress& progress) {
    const Profile profile = input_.load({.names = false, .stacks = true}, progress);
    const auto entries = ingest::build_ids_of(input_.recording(progress), profile, with_hits_);
    for (const perfdata::BuildIdEntry& entry : entries) {
      if (!kernel_only_) {
        out.format("{:<40} {}\n", entry.id.hex(), printable(entry.path));
      } else if (entry.is_kernel()) {
        out.format("{}\n", entry.id.hex());
      }
    }
    if (kernel_only_ && out.size() == 0) fail("the recording has no build id for its kernel");
  }

  RecordingInput input_;
  bool with_hits_ = false;
  bool kernel_only_ = false;
};

}  // namespace

CommandEntry buildid_list_command() {
  return {"buildid-list", "List the build ids of a recording's binaries, or of a program",
          Operands::Anywhere, "[FILE]", make_command<BuildIdList>};
}

}  // namespace hotline::cli
