#include "text/gpu/snapshot_text.h"

#include <algorithm>
#include <cmath>

#include "base/function_ref.h"
#include "base/json_writer.h"
#include "base/printable.h"
#include "gpu/logs/top_log.h"

namespace hotline::text {
namespace {

using gpu::live::DeviceSnapshot;
using gpu::live::FigureValue;
using gpu::live::ProcessSnapshot;
using gpu::live::Snapshot;

constexpr size_t kBarWidth = 30;
constexpr size_t kLineWidth = 80;

// The process is null for a figure of the device itself.
void for_each_figure(
    const Snapshot& snapshot,
    FunctionRef<void(const DeviceSnapshot&, const gpu::Process*, const FigureValue&)> visit) {
  for (const DeviceSnapshot& device : snapshot.devices) {
    for (const FigureValue& figure : device.figures) visit(device, nullptr, figure);
    for (const ProcessSnapshot& process : device.processes) {
      for (const FigureValue& figure : process.figures) visit(device, &process.process, figure);
    }
  }
}

void write_json(const Snapshot& snapshot, TextBuffer& out) {
  JsonWriter json(out);
  json.begin_object();
  json.field("begin_ns", snapshot.begin);
  json.field("end_ns", snapshot.end);
  json.key("series").begin_array();
  for_each_figure(snapshot, [&](const auto& device, const auto* process, const auto& figure) {
    json.begin_object();
    json.field("device", device.name);
    if (process != nullptr) {
      json.field("pid", process->pid);
      json.field("process", process->name);
    }
    json.field("name", figure.name);
    json.field("unit", figure.unit);
    json.field("value", figure.value);
    json.end_object();
  });
  out.put("]}\n");
}

void write_csv(const Snapshot& snapshot, TextBuffer& out) {
  const auto put_cell = [&](std::string_view text) {
    put_csv_text(out, text);
    out.put(',');
  };
  for_each_figure(snapshot, [&](const auto& device, const auto* process, const auto& figure) {
    out.format("{},{},", snapshot.begin, snapshot.end);
    put_cell(device.name);
    put_cell(process != nullptr ? std::to_string(process->pid) : "");
    put_cell(process != nullptr ? process->name : "");
    put_cell(figure.name);
    put_cell(figure.unit);
    out.fixed(figure.value, 4);
    out.put('\n');
  });
}

// Side by side, on as many lines as they need.
void put_figures(std::span<const FigureValue> figures, size_t indent, TextBuffer& out) {
  size_t column = indent;
  for (const FigureValue& figure : figures) {
    const std::string text =
        fmt::format("  {} {:.1f} {}", printable(figure.name), figure.value, figure.unit);
    if (column > indent && column + text.size() > kLineWidth) {
      out.put('\n');
      out.repeat(' ', column = indent);
    }
    out.put(text);
    column += text.size();
  }
  out.put('\n');
}

void write_device(const DeviceSnapshot& device, TextBuffer& out) {
  out.format("{}\n", printable(device.name));
  std::span<const FigureValue> rest = device.figures;
  for (; !rest.empty() && rest[0].role == SeriesRole::EngineBusy; rest = rest.subspan(1)) {
    const size_t filled = std::lround(std::clamp(rest[0].value, 0.0, 100.0) * kBarWidth / 100);
    out.format("  {:<22} {:5.1f} % |{:<{}}|\n", printable(rest[0].name), rest[0].value,
               std::string(filled, '#'), kBarWidth);
  }
  if (!rest.empty()) put_figures(rest, 0, out);
  if (!device.processes.empty()) out.format("\n  {:>7} {}\n", "PID", "PROCESS");
  for (const ProcessSnapshot& process : device.processes) {
    const size_t start = out.size();
    out.format("  {:>7} {:<15}", process.process.pid, printable(process.process.name));
    put_figures(process.figures, out.size() - start, out);
  }
  out.put('\n');
}

}  // namespace

void write_snapshot_heading(Format format, TextBuffer& out) {
  if (format == Format::Csv) out.format("{}\n", gpu::logs::kTopCsvHeader);
}

void write_snapshot(const Snapshot& snapshot, Format format, TextBuffer& out) {
  if (format == Format::Json) return write_json(snapshot, out);
  if (format == Format::Csv) return write_csv(snapshot, out);
  if (snapshot.devices.empty()) out.put("No process is using a GPU.\n\n");
  for (const DeviceSnapshot& device : snapshot.devices) write_device(device, out);
}

}  // namespace hotline::text
