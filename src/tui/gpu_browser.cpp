#include "tui/gpu_browser.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "tui/shell/widgets.h"

namespace hotline::tui {
namespace {

using gpu::live::DeviceSnapshot;
using gpu::live::FigureValue;
using gpu::live::ProcessSnapshot;
using gpu::live::Snapshot;

constexpr size_t kMostKept = 500;  // More periods than a terminal has columns.
constexpr int kNameEnd = 26;

template <typename Item>
const Item* named(const std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

std::string value_text(const FigureValue& figure) {
  return fmt::format("{:.1f}{}{}", figure.value, figure.unit == "%" ? "" : " ", figure.unit);
}

class GpuView final : public View {
 public:
  GpuView(Shell& shell, std::function<std::optional<Snapshot>()> next,
          std::vector<std::string> notes)
      : shell_(shell), feed_(shell.jobs(), std::move(next)), notes_(std::move(notes)) {}

  void draw(Canvas canvas) override {
    // Sampling goes on during a pause, so that each reading still stands for one period.
    if (std::optional<Snapshot> newer = feed_.take()) coming_.push_front(std::move(*newer));
    for (; !is_paused_ && !coming_.empty(); coming_.pop_back())
      past_.push_front(std::move(coming_.back()));
    for (auto* const kept : {&coming_, &past_}) kept->resize(std::min(kept->size(), kMostKept));

    const Canvas heading = canvas.take_top(1);
    heading.put(heading.put(0, 0, "GPUs", kBold) + 2, 0, is_paused_ ? "paused" : "live",
                {is_paused_ ? Ink::Warning : Ink::Warm, true});
    if (!notes_.empty() && shows_notes_) draw_text_panel(canvas, "Not measured", notes_);
    if (past_.empty()) return draw_notice(canvas, "Measuring…");
    if (past_.front().devices.empty()) return draw_notice(canvas, "No process is using a GPU.");
    std::vector<Painter> lines;
    for (const DeviceSnapshot& device : past_.front().devices) {
      if (!lines.empty()) lines.emplace_back([](const Canvas&) {});
      add_figures(device, canvas.width(), lines);
      add_processes(device, lines);
    }
    cursor_.fit(lines.size(), canvas);
    const bool scrolls = std::cmp_greater(lines.size(), canvas.height());
    for (size_t line = cursor_.top(); line < cursor_.bottom(); ++line) {
      const Canvas row = canvas.take_top(1);
      lines[line](row);
      if (scrolls && line == cursor_.at()) row.highlight(0);
    }
  }

  Bindings bindings() override {
    const auto search = [this] {
      shell_.prompt({"/", search_, [this](const std::string& text) { search_ = text; }});
    };
    return cursor_.bindings([](bool) {}) +
           Bindings{{U"f", "f", "Pause or go on", toggle(is_paused_), "pause"},
                    {U"/", "/", "Filter processes", on_key(search), "filter"},
                    {{keys::kEscape}, "Esc", "Show all again", on_key([this] { search_.clear(); })},
                    {U"i", "i", "Show or hide notes", toggle(shows_notes_)}};
  }

 private:
  using Painter = std::function<void(const Canvas&)>;

  void draw_engine(const Canvas& row, const DeviceSnapshot& device,
                   const FigureValue& engine) const {
    constexpr int kValueEnd = kNameEnd + 7;
    row.put(2, 0, cut_end(engine.name, kNameEnd - 2));
    row.put_right(kValueEnd, 0, value_text(engine), kBold);
    int x = row.width();
    for (const Snapshot& earlier : past_) {
      if (--x <= kValueEnd) break;
      const DeviceSnapshot* const then = named(earlier.devices, device.name);
      const FigureValue* const figure =
          then != nullptr ? named(then->figures, engine.name) : nullptr;
      row.put(x, 0,
              bar_letter(figure != nullptr ? std::optional(figure->value) : std::nullopt, 100),
              {Ink::Gpu});
    }
  }

  void add_figures(const DeviceSnapshot& device, int width, std::vector<Painter>& lines) const {
    lines.emplace_back([&](const Canvas& row) { row.put(0, 0, device.name, {Ink::Accent, true}); });
    std::vector<std::string> others;
    for (const FigureValue& figure : device.figures) {
      if (figure.role == SeriesRole::EngineBusy) {
        lines.emplace_back([&](const Canvas& row) { draw_engine(row, device, figure); });
        continue;
      }
      const std::string text = fmt::format("  {} {} ", figure.name, value_text(figure));
      if (others.empty() || width_of(others.back() + text) > width) others.emplace_back();
      others.back() += text;
    }
    for (const std::string& text : others)
      lines.emplace_back([text](const Canvas& row) { row.put(0, 0, text); });
  }

  void add_processes(const DeviceSnapshot& device, std::vector<Painter>& lines) const {
    std::vector<std::string> columns;
    for (const SeriesRole role : {SeriesRole::EngineBusy, SeriesRole::Other}) {
      for (const ProcessSnapshot& process : device.processes) {
        for (const FigureValue& figure : process.figures) {
          if (figure.role == role && std::ranges::count(columns, figure.name) == 0)
            columns.push_back(figure.name);
        }
      }
    }
    // The titles are the row of no process.
    const auto add = [&](const ProcessSnapshot* process) {
      lines.emplace_back(
          [process, columns](const Canvas& row) { draw_process(row, process, columns); });
    };
    if (!device.processes.empty()) add(nullptr);
    for (const ProcessSnapshot& process : device.processes) {
      if (search_.empty() || find_text(process.process.name, search_)) add(&process);
    }
  }

  static void draw_process(const Canvas& row, const ProcessSnapshot* process,
                           const std::vector<std::string>& columns) {
    constexpr int kPidEnd = 9;
    const bool is_title = process == nullptr;
    const Style style = is_title ? kTitle : Style{};
    row.fill(0, 0, row.width(), " ", style);
    row.put_right(kPidEnd, 0, is_title ? "PID" : std::to_string(process->process.pid), style);
    row.put(kPidEnd + 1, 0,
            is_title ? "Process" : cut_end(process->process.name, kNameEnd - kPidEnd - 1), style);
    int end = kNameEnd;
    for (std::string_view name : columns) {
      const FigureValue* const figure =
          is_title ? nullptr : named(process->figures, std::string(name));
      const bool is_engine = name.ends_with(" busy");
      if (is_engine) name.remove_suffix(5);
      end += std::max(width_of(name), is_engine ? 6 : 11) + 1;
      if (end > row.width()) return row.put_right(row.width(), 0, is_title ? "…" : "", style);
      if (is_title) row.put_right(end, 0, name, style);
      if (figure != nullptr)
        row.put_right(end, 0, value_text(*figure), {is_engine ? heat(figure->value) : Ink::Plain});
    }
  }

  Shell& shell_;
  Feed<Snapshot> feed_;
  std::vector<std::string> notes_;
  std::deque<Snapshot> past_;  // The newest first, as is the next.
  std::deque<Snapshot> coming_;
  Cursor cursor_;
  std::string search_;
  bool is_paused_ = false;
  bool shows_notes_ = true;
};

}  // namespace

void open_gpu_browser(Shell& shell, std::function<std::optional<Snapshot>()> next,
                      std::vector<std::string> notes) {
  shell.open(std::make_unique<GpuView>(shell, std::move(next), std::move(notes)));
}

}  // namespace hotline::tui
