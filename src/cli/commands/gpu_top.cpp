#include <fcntl.h>
#include <unistd.h>

#include "base/output.h"
#include "base/printable.h"
#include "cli/commands.h"
#include "cli/gpu_options.h"
#include "gpu/live/monitor.h"
#include "host/stop_signals.h"
#include "text/gpu/snapshot_text.h"

namespace hotline::cli {
namespace {

using text::GpuFormat;

constexpr size_t kProcessesOnScreen = 12;
constexpr std::string_view kClearScreen = "\033[H\033[J";

class GpuTop : public Command {
 public:
  OptionTable options() override {
    return {
        {"-s, --interval TIME", "The period, in milliseconds or with a unit (default 1000)",
         [&](std::string_view value) { period_ = length_of_time(value, gpu::kMillisecond); }},
        {"-n, --count N", "Stop after N periods", store_number(count_)},
        gpu_format_option(format_),
        {"-J, --json", "Write a line of JSON for each period", set(format_, GpuFormat::Json)},
        {"-c, --csv", "Write a row of CSV for each figure", set(format_, GpuFormat::Csv)},
        {"-l, --lines", "Write text without clearing the terminal", set(keeps_screen_)},
        {"-o, --output FILE", "Write here, not to standard output", store_text(path_)},
        {"-d, --device TEXT", "Only the GPUs whose name holds this", store_text(device_)},
        {"-L, --list", "List the GPUs", set(lists_)},
        {"-p, --physical", "Show each engine on its own, as always", already_so()},
        sysroot_option(system_),
    };
  }

  int run(std::span<const std::string> /*operands*/) override {
    const host::StopSignals stop;
    gpu::live::Monitor monitor(system_, period_, device_);
    // Written as it goes, so that the file is whole however the command ends.
    const Descriptor file(
        path_ == "-" ? ::dup(STDOUT_FILENO)
                     : ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file) fail_errno("cannot create", path_);
    Output out(file.get(), path_ == "-" ? "standard output" : path_);
    if (lists_) {
      for (const std::string& device : monitor.devices()) out.format("{}\n", printable(device));
    } else {
      watch(monitor, stop, out);
    }
    out.finish();
    return 0;
  }

 private:
  void watch(gpu::live::Monitor& monitor, const host::StopSignals& stop, Output& out) const {
    const bool redraws = format_ == GpuFormat::Text && out.is_terminal() && !keeps_screen_;
    for (const std::string& note : monitor.notes()) tell_user(note);
    text::write_snapshot_heading(format_, out);
    for (uint64_t done = 0; done != count_; ++done) {
      out.flush();
      const auto snapshot = monitor.next(stop.descriptor());
      if (!snapshot && stop.take()) return;
      if (!snapshot) continue;
      if (redraws) out.put(kClearScreen);
      text::write_snapshot(*snapshot, format_, redraws ? kProcessesOnScreen : SIZE_MAX, out);
      if (!redraws) continue;
      for (const std::string& note : monitor.notes()) out.format("{}\n", printable(note));
    }
  }

  host::System system_;
  Time period_ = kNanosPerSecond;
  std::optional<uint64_t> count_;
  GpuFormat format_ = GpuFormat::Text;
  bool keeps_screen_ = false;
  bool lists_ = false;
  std::string path_ = "-";
  std::string device_;
};

}  // namespace

CommandEntry gpu_top_command() {
  return {"gpu top", "Watch GPUs' engines, frequency, power, memory and processes", Operands::None,
          "", make_command<GpuTop>};
}

}  // namespace hotline::cli
