#include <algorithm>

#include "base/json_arrays.h"
#include "profile/seconds.h"
#include "text/clock_alignment.h"
#include "text/csv.h"
#include "text/gpu_idle/gpu_idle.h"

namespace hotline::text {
namespace {

using analysis::GpuIdle;
using analysis::IdleCause;
using analysis::IdleExplanation;

// There is no share of a state that never was.
std::optional<double> share_of(const analysis::Stretches& state, double share) {
  return state.total() > 0 ? std::optional(share) : std::nullopt;
}

void write_cause(JsonWriter& json, const IdleCause& cause, const GpuIdle& gpu,
                 const Profile& profile) {
  const Function& function = profile.functions[cause.function];
  json.field("name", function.name);
  json.field("idle_share", share_of(gpu.idle, cause.idle_share));
  json.field("busy_share", share_of(gpu.busy, cause.busy_share));
  json.field("module", profile.modules[function.module].name);
  json.field("waiting", cause.is_waiting);
  if (cause.waits_in.valid()) json.field("waits_in", profile.functions[cause.waits_in].name);
  json.field("stands_out", cause.stands_out);
}

void write_fields(JsonWriter& json, const IdleExplanation& explanation, const GpuIdle& gpu,
                  const Profile& profile) {
  json.field("idle_s", in_seconds(gpu.idle.total()));
  json.field("busy_s", in_seconds(gpu.busy.total()));
  write_objects(json, "functions", gpu.causes,
                [&](const IdleCause& cause) { write_cause(json, cause, gpu, profile); });
  json.field("device", gpu.device);
  json.field("unknown_s", in_seconds(gpu.unknown));
  json.field("resolution_s", in_seconds(gpu.resolution));
  write_objects(json, "stretches", gpu.idle.all(), [&](analysis::TimeRange stretch) {
    json.field("begin_s", in_seconds(stretch.begin));
    json.field("end_s", in_seconds(stretch.end));
  });
  write_values(json, "notes", gpu_idle_notes(explanation, gpu));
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
  write_values(json, "alignment", alignment_lines(timeline));
  write_objects(json, "gpus", explanation.gpus,
                [&](const GpuIdle& gpu) { write_fields(json, explanation, gpu, profile); });
  json.end_object();
  out.put('\n');
}

void write_gpu_idle_csv(const IdleExplanation& explanation, const Profile& profile,
                        TextBuffer& out) {
  out.put("device,name,module,waiting,waits_in,idle_share,busy_share\n");
  for (const GpuIdle& gpu : explanation.gpus) {
    for (const IdleCause& cause : gpu.causes) {
      const Function& function = profile.functions[cause.function];
      put_csv_line(out, gpu.device, function.name, profile.modules[function.module].name,
                   cause.is_waiting,
                   cause.waits_in.valid() ? profile.functions[cause.waits_in].name : "",
                   share_of(gpu.idle, cause.idle_share), share_of(gpu.busy, cause.busy_share));
    }
  }
}

}  // namespace hotline::text
