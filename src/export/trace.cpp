// The Trace Event Format, which Perfetto reads: a flame chart for each thread, a counter for each
// series, and a track of spans for each GPU.
#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/trees/flame_chart.h"
#include "base/json_writer.h"
#include "base/parallel.h"
#include "export/export.h"
#include "export/pieces.h"
#include "export/thread_labels.h"

namespace hotline::exports {
namespace {

constexpr size_t kEventsPerPiece = 8192;
// Linux's ids stay below this, so those of further hosts, and then of devices, can follow.
constexpr int64_t kIdsPerHost = int64_t{1} << 22;

struct Track {
  int64_t pid = 0;
  int64_t tid = 0;
};

std::string quoted(std::string_view text) {
  TextBuffer json;
  JsonWriter(json).value(text);
  return std::string(json.view());
}

void put_micros(TextBuffer& out, Time nanos) {
  out.decimal(nanos / 1000);
  out.put('.');
  out.decimal(nanos % 1000, 3, '0');
}

// `name` is quoted. The caller adds what else it has, and the closing brace.
void begin_event(TextBuffer& out, char phase, Track track, std::string_view name, Time time) {
  out.put(",\n{\"ph\":\"");
  out.put(phase);
  out.put(R"(","pid":)");
  out.decimal(track.pid);
  out.put(R"(,"tid":)");
  out.decimal(track.tid);
  out.put(R"(,"name":)");
  out.put(name);
  out.put(R"(,"ts":)");
  put_micros(out, time);
}

void put_slice(TextBuffer& out, Track track, std::string_view name, Time begin, Time end) {
  begin_event(out, 'X', track, name, begin);
  out.put(R"(,"dur":)");
  put_micros(out, end - begin);
  out.put('}');
}

void put_name(TextBuffer& out, Track track, std::string_view kind, std::string_view name) {
  begin_event(out, 'M', track, quoted(kind), 0);
  out.format(R"(,"args":{{"name":{}}}}})", quoted(name));
}

class Writer {
 public:
  Writer(const Source& source, Output& out)
      : source_(source), profile_(source.profile()), out_(out) {
    for (const ThreadId id : profile_.threads.ids())
      hosts_.try_emplace(profile_.host_of(id), hosts_.size());
  }

  Time write_threads(size_t most_slices) {
    const std::vector<analysis::ThreadRows> threads = analysis::rows_by_thread(source_.selection);
    const analysis::Frames functions(profile_, source_.view);
    std::vector<std::string> names;
    names.reserve(profile_.functions.size() + 1);
    for (const Function& function : profile_.functions) names.push_back(quoted(function.name));
    names.push_back(quoted("[waiting]"));
    const analysis::FlameChart chart(profile_, functions, threads, names.size() - 1);
    const Time shortest = chart.shortest_kept(most_slices);
    std::vector<std::vector<analysis::Slice>> charts(threads.size());
    parallel_for(threads.size(),
                 [&](size_t at) { charts[at] = chart.slices(threads[at], shortest); });

    for (size_t at = 0; at < threads.size(); ++at) {
      const ThreadId id = threads[at].thread;
      const Thread& thread = profile_.threads[id];
      const int64_t base = hosts_.at(profile_.host_of(id)) * kIdsPerHost;
      const Track track{base + std::max(0, thread.pid), base + std::max(0, thread.tid)};
      put_name(out_, track, "process_name", host_prefix(profile_, id) + thread.process_name);
      put_name(out_, track, "thread_name", thread.name);
      write_rows(
          out_, charts[at].size(), kEventsPerPiece,
          [&](size_t begin, size_t end, TextBuffer& text) {
            for (const analysis::Slice& slice : std::span(charts[at]).subspan(begin, end - begin)) {
              put_slice(text, track, names[slice.frame], slice.begin, slice.end);
            }
          });
    }
    return shortest;
  }

  // A counter keeps its value until the next one, and cannot be unknown. So after a gap in the
  // readings it would show a guess, and a second track marks those stretches.
  void write_series(const Series& series, int64_t shift) {
    const Track track = device_track(series.device.empty() ? "Counters" : series.device);
    std::string label = series.name;
    if (series.pid) label += fmt::format(", pid {}", *series.pid);
    if (!series.unit.empty()) label += fmt::format(" ({})", series.unit);
    const std::string name = quoted(label);
    std::optional<Track> gaps;
    Time last_end = UINT64_MAX;
    for (Reading reading : series.readings) {
      if (!move_into_view(reading, shift) || !std::isfinite(reading.value)) continue;
      if (last_end < reading.begin) {
        if (!gaps) gaps = new_lane(track, "Gaps in " + label);
        put_slice(out_, *gaps, R"("no readings")", last_end, reading.begin);
      }
      begin_event(out_, 'C', track, name, reading.begin);
      out_.format(R"(,"args":{{"value":{}}}}})", reading.value);
      out_.flush_if_full();
      last_end = reading.end;
    }
  }

  // Slices of one track must nest, so spans that overlap go to further lanes.
  void write_spans(std::vector<Span> spans, int64_t shift) {
    std::ranges::stable_sort(spans, {}, &Span::begin);
    std::map<std::string_view, std::multimap<Time, Track>> lanes;  // By when they are free.
    for (Span& span : spans) {
      if (!move_into_view(span, shift)) continue;
      auto& own = lanes[span.device];
      const bool has_room = !own.empty() && own.begin()->first <= span.begin;
      const Track lane = has_room ? own.extract(own.begin()).mapped()
                                  : new_lane(device_track(span.device), "Work");
      own.emplace(span.end, lane);
      put_slice(out_, lane, quoted(span.label), span.begin, span.end);
      out_.flush_if_full();
    }
  }

 private:
  // Puts a reading or a span on the recording's clock, and tells whether the filter has its time.
  template <typename Stretch>
  bool move_into_view(Stretch& stretch, int64_t shift) const {
    for (Time* time : {&stretch.begin, &stretch.end})
      *time = std::max<int64_t>(0, static_cast<int64_t>(*time) + shift);
    return stretch.end > 0 && (source_.selection.has_time(stretch.begin) ||
                               source_.selection.has_time(stretch.end - 1));
  }

  int64_t new_id() {
    return static_cast<int64_t>(std::max<size_t>(1, hosts_.size())) * kIdsPerHost + made_++;
  }

  Track device_track(const std::string& device) {
    const auto [known, is_new] = devices_.try_emplace(device);
    if (is_new) {
      known->second.pid = known->second.tid = new_id();
      put_name(out_, known->second, "process_name", device);
    }
    return known->second;
  }

  Track new_lane(Track device, std::string_view name) {
    const Track lane{device.pid, new_id()};
    put_name(out_, lane, "thread_name", name);
    return lane;
  }

  const Source& source_;
  const Profile& profile_;
  Output& out_;
  std::map<std::string_view, int64_t> hosts_;
  std::map<std::string, Track> devices_;
  int64_t made_ = 0;
};

}  // namespace

Time write_trace(const Source& source, const analysis::Timeline& timeline, size_t most_slices,
                 Output& out) {
  out.format(
      R"({{"traceEvents":[{{"ph":"M","pid":0,"tid":0,"name":"trace_title","args":{{"name":{}}}}})",
      quoted(source.title_with_event()));
  Writer writer(source, out);
  const Time shortest = writer.write_threads(most_slices);
  for (const analysis::TimedSource& timed : timeline.sources) {
    const int64_t shift = timed.shift + static_cast<int64_t>(timeline.origin);
    for (const Series& series : timed.series) writer.write_series(series, shift);
    writer.write_spans(timed.spans, shift);
  }
  out.put("\n]}\n");
  return shortest;
}

}  // namespace hotline::exports
