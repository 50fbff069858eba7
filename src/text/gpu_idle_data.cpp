#include <algorithm>

#include "base/json_writer.h"
#include "base/printable.h"
#include "text/alignment.h"
#include "text/gpu_idle.h"

namespace hotline::text {
namespace {

using analysis::GpuIdle;
using analysis::IdleCause;
using analysis::IdleExplanation;

double seconds(Time time) { return static_cast<double>(time) / kNanosPerSecond; }

// There is no share of a state that never was.
std::optional<double> share_of(const analysis::Stretches& state, double share) {
  return state.total() > 0 ? std::optional(share) : std::nullopt;
}

void write_strings(JsonWriter& json, std::string_view name, const std::vector<std::string>& lines) {
  json.key(name).begin_array();
  for (const std::string& line : lines) json.value(line);
  json.end_array();
}

void write_cause(JsonWriter& json, const IdleCause& cause, const GpuIdle& gpu,
                 const Profile& profile) {
  const Function& function = profile.functions[cause.function];
  json.begin_object();
  json.field("name", function.name);
  json.field("idle_share", share_of(gpu.idle, cause.idle_share));
  json.field("busy_share", share_of(gpu.busy, cause.busy_share));
  json.field("module", profile.modules[function.module].name);
  json.field("waiting", cause.is_waiting);
  if (cause.waits_in.valid()) json.field("waits_in", profile.functions[cause.waits_in].name);
  json.field("stands_out", cause.stands_out);
  json.end_object();
}

void write_fields(JsonWriter& json, const IdleExplanation& explanation, const GpuIdle& gpu,
                  const Profile& profile) {
  json.field("idle_s", seconds(gpu.idle.total()));
  json.field("busy_s", seconds(gpu.busy.total()));
  json.key("functions").begin_array();
  for (const IdleCause& cause : gpu.causes) write_cause(json, cause, gpu, profile);
  json.end_array();
  json.field("device", gpu.device);
  json.field("unknown_s", seconds(gpu.unknown));
  json.field("resolution_s", seconds(gpu.resolution));
  json.key("stretches").begin_array();
  for (const analysis::TimeRange stretch : gpu.idle.all()) {
    json.begin_object();
    json.field("begin_s", seconds(stretch.begin));
    json.field("end_s", seconds(stretch.end));
    json.end_object();
  }
  json.end_array();
  write_strings(json, "notes", gpu_idle_notes(explanation, gpu));
}

}  // namespace

void write_gpu_idle_json(const IdleExplanation& explanation, const Profile& profile,
                         const analysis::Timeline& timeline, TextBuffer& out) {
  const auto telling = [](const GpuIdle& gpu) {
    return std::pair(!gpu.causes.empty() && gpu.causes[0].stands_out, gpu.busy.total() > 0);
  };
  JsonWriter json(out);
  json.begin_object();
  write_fields(json, explanation, *std::ranges::max_element(explanation.gpus, {}, telling),
               profile);
  json.field("idle_below", explanation.idle_below);
  write_strings(json, "alignment", alignment_lines(timeline));
  json.key("gpus").begin_array();
  for (const GpuIdle& gpu : explanation.gpus) {
    json.begin_object();
    write_fields(json, explanation, gpu, profile);
    json.end_object();
  }
  json.end_array();
  json.end_object();
  out.put('\n');
}

void write_gpu_idle_csv(const IdleExplanation& explanation, const Profile& profile,
                        TextBuffer& out) {
  out.put("device,name,module,waiting,waits_in,idle_share,busy_share\n");
  for (const GpuIdle& gpu : explanation.gpus) {
    for (const IdleCause& cause : gpu.causes) {
      const Function& function = profile.functions[cause.function];
      for (const std::string& cell :
           {gpu.device, function.name, profile.modules[function.module].name}) {
        put_csv_text(out, cell);
        out.put(',');
      }
      out.put(cause.is_waiting ? "true," : "false,");
      if (cause.waits_in.valid()) put_csv_text(out, profile.functions[cause.waits_in].name);
      for (const auto share :
           {share_of(gpu.idle, cause.idle_share), share_of(gpu.busy, cause.busy_share)}) {
        out.put(',');
        if (share) out.fixed(*share, 6);
      }
      out.put('\n');
    }
  }
}

}  // namespace hotline::text
