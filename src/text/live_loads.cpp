#include "text/live_loads.h"

#include <ranges>

#include "base/printable.h"

namespace hotline::text {
namespace {

std::string load_text(std::optional<double> load) {
  return load ? fmt::format("{:.1f}%", *load) : "-";
}

}  // namespace

void write_live_loads(const analysis::LiveLoads& loads, size_t most_processes, TextBuffer& out) {
  out.format("# {} new samples", loads.samples);
  for (const analysis::LoadLane& lane : loads.history.lanes) {
    out.format(", {} {}", printable(lane.name), load_text(lane.values.back()));
  }
  out.format("\n#\n#{:>8} {:>8} {:>8}  Process\n", "CPU", "GPU", "PID");
  for (const analysis::ProcessLoad& process : loads.processes | std::views::take(most_processes)) {
    out.format("#{:>8} {:>8} {:>8}  {}\n", load_text(process.cpu), load_text(process.gpu),
               process.pid, printable(process.name));
  }
}

}  // namespace hotline::text
