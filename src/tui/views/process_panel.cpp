#include "tui/views/process_panel.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotline::tui {

void draw_processes(Canvas& canvas, const analysis::LiveLoads& loads, int rows) {
  constexpr int kFigureWidth = 8;
  const bool has_gpu =
      std::ranges::any_of(loads.history.lanes, &analysis::LoadLane::is_gpu) ||
      std::ranges::any_of(loads.processes, [](const auto& it) { return it.gpu.has_value(); });
  const int pid_end = kFigureWidth * (has_gpu ? 3 : 2) + 1;
  const Canvas title = canvas.take_top(1);
  title.fill(0, 0, title.width(), " ", kTitle);
  title.put_right(kFigureWidth, 0, "CPU", kTitle);
  if (has_gpu) title.put_right(2 * kFigureWidth, 0, "GPU", kTitle);
  title.put_right(pid_end, 0, "PID", kTitle);
  title.put(pid_end + 2, 0, "Process", kTitle);

  const Canvas list = canvas.take_top(rows);
  for (int y = 0; y < std::min<int>(list.height(), loads.processes.size()); ++y) {
    const analysis::ProcessLoad& process = loads.processes[y];
    const auto put_load = [&](int end, std::optional<double> load, Ink ink) {
      if (load) list.put_right(end, y, fmt::format("{:.1f}%", *load), {ink});
    };
    put_load(kFigureWidth, process.cpu, Ink::Warm);
    put_load(2 * kFigureWidth, process.gpu, Ink::Gpu);
    list.put_right(pid_end, y, std::to_string(process.pid), kFaint);
    list.put(pid_end + 2, y, process.name);
  }
}

}  // namespace hotline::tui
