#include <fcntl.h>

#include "base/output_file.h"
#include "base/printable.h"
#include "cli/browser/browse.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/gpu_options.h"
#include "gpu/live/monitor.h"
#include "host/stop_signals.h"
#include "text/gpu/snapshot_text.h"
#include "tui/gpu_browser.h"

namespace hotline::cli {
namespace {

using text::Format;

class GpuTop : public Command {
 public:
  OptionTable options() override {
    return screen_.watch({
        {"-s, --interval TIME", "The period, in milliseconds or with a unit (default 1000)",
         [&](std::string_view value) { period_ = length_of_time(value, gpu::kMillisecond); }},
        {"-n, --count N", "Stop after N periods", store_number(count_)},
        format_option(format_),
        {"-J, --json", "Write a line of JSON for each period", set(format_, Format::Json)},
        {"-c, --csv", "Write a row of CSV for each figure", set(format_, Format::Csv)},
        {"-l, --lines", "Write text, also on a terminal", already_so()},
        {"--stdio", "The same", already_so()},
        {"-o, --output FILE", "Write here, not to standard output", store_text(path_)},
        {"-d, --device TEXT", "Only the GPUs whose name holds this", store_text(device_)},
        {"-L, --list", "List the GPUs", set(lists_)},
        {"-p, --physical", "Show each engine on its own, as always", already_so()},
        sysroot_option(system_),
    });
  }

  int run(std::span<const std::string> /*operands*/) override {
    if (screen_.opens_browser("--stdio --lines --format --json --csv --output --count --list"))
      browse();
    const host::StopSignals stop;
    gpu::live::Monitor monitor(system_, period_, device_);
    const Descriptor file = open_log(path_, O_TRUNC);
    Output out(file.get(), output_name(path_));
    if (lists_) {
      for (const std::string& device : monitor.devices()) out.format("{}\n", printable(device));
    } else {
      watch(monitor, stop, out);
    }
    out.finish();
    return 0;
  }

 private:
  [[noreturn]] void browse() const {
    gpu::live::Monitor monitor(system_, period_, device_);
    tui::Shell shell;
    const auto next = [&monitor] {
      std::optional<gpu::live::Snapshot> snapshot;
      while (!snapshot) snapshot = monitor.next(-1);
      return snapshot;
    };
    tui::open_gpu_browser(shell, next, monitor.notes());
    run_browser(shell);
  }

  void watch(gpu::live::Monitor& monitor, const host::StopSignals& stop, Output& out) const {
    for (const std::string& note : monitor.notes()) tell_user(note);
    text::write_snapshot_heading(format_, out);
    for (uint64_t done = 0; done != count_; ++done) {
      out.flush();
      const auto snapshot = monitor.next(stop.descriptor());
      if (!snapshot && stop.take()) return;
      if (!snapshot) continue;
      text::write_snapshot(*snapshot, format_, out);
    }
  }

  ScreenChoice screen_;
  host::System system_;
  Time period_ = kNanosPerSecond;
  std::optional<uint64_t> count_;
  Format format_ = Format::Text;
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
