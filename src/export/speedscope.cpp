// https://www.speedscope.app/file-format-schema.json: a sampled profile for each thread.
#include "analysis/stacks/sample_frames.h"
#include "base/json_arrays.h"
#include "export/export.h"
#include "export/pieces.h"
#include "export/thread_labels.h"

namespace hotline::exports {
namespace {

constexpr size_t kRowsPerPiece = 2048;

void write_frames(const Profile& profile, JsonWriter& json, Output& out) {
  json.key("shared").begin_object();
  json.key("frames").begin_array();
  for (const Function& function : profile.functions) {
    json.begin_object();
    json.field("name", function.name);
    json.field("file", profile.modules[function.module].name);
    json.end_object();
    out.flush_if_full();
  }
  json.end_array();
  json.end_object();
}

class ThreadWriter {
 public:
  explicit ThreadWriter(const Source& source)
      : source_(source),
        profile_(source.profile()),
        functions_(profile_, source.view),
        numbers_(profile_.functions.size()) {}

  void write(const analysis::ThreadRows& thread, JsonWriter& json, Output& out) const {
    const Thread& task = profile_.threads[thread.thread];
    const Column<uint64_t>& periods = profile_.samples.period;
    uint64_t period = 0;
    for (const uint32_t row : thread.rows) period += periods[row];
    json.begin_object();
    json.field("type", std::string_view("sampled"));
    json.field("name",
               fmt::format("{}{} {}", host_prefix(profile_, thread.thread), task.name, task.tid));
    json.field("unit",
               std::string_view(source_.is_time(source_.events[0]) ? "nanoseconds" : "none"));
    json.field("startValue", 0);
    json.field("endValue", period);
    json.key("samples").begin_array();
    write_rows(out, thread.rows.size(), kRowsPerPiece,
               [&](size_t begin, size_t end, TextBuffer& text) {
                 analysis::SampleFrames frames(profile_, functions_);
                 for (size_t index = begin; index < end; ++index) {
                   text.put(index == 0 ? "[" : ",[");
                   numbers_.put_list(text, frames.of_row(thread.rows, index));
                   text.put(']');
                 }
               });
    json.end_array();
    write_values(json, "weights", thread.rows, [&](uint32_t row) { return periods[row]; });
    json.end_object();
  }

 private:
  const Source& source_;
  const Profile& profile_;
  analysis::Frames functions_;
  NumberTexts numbers_;
};

}  // namespace

void write_speedscope(const Source& source, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  json.field("$schema", std::string_view("https://www.speedscope.app/file-format-schema.json"));
  json.field("exporter", std::string_view("hotline"));
  json.field("name", source.title_with_event());
  json.field("activeProfileIndex", 0);
  write_frames(source.profile(), json, out);
  json.key("profiles").begin_array();
  const ThreadWriter writer(source);
  for (const analysis::ThreadRows& thread : analysis::rows_by_thread(source.selection)) {
    writer.write(thread, json, out);
  }
  json.end_array();
  json.end_object();
  out.put('\n');
}

}  // namespace hotline::exports
