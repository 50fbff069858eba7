#include "text/script/script.h"

#include "text/script/line_writer.h"

namespace hotline::text {
namespace {

// Few enough that a piece's text stays in the processor's cache until it is written.
constexpr size_t kStacksInAPiece = 128;
constexpr size_t kLinesInAPiece = 2048;

std::vector<const TaskEvent*> shown_task_events(const analysis::Selection& selection,
                                                const ScriptOptions& options) {
  std::vector<const TaskEvent*> shown;
  for (const TaskEvent& event : selection.profile().task_events) {
    bool is_wanted = options.shows_tasks;
    if (std::holds_alternative<Mapped>(event.change)) is_wanted = options.shows_mappings;
    if (std::holds_alternative<Switched>(event.change)) {
      // The others stay under any filter: readers need them to make sense of the samples.
      is_wanted = options.shows_switches && selection.has_thread(event.thread) &&
                  selection.has_cpu(event.cpu) && selection.has_time(event.time);
    }
    if (is_wanted) shown.push_back(&event);
  }
  return shown;
}

}  // namespace

void write_script(const analysis::Selection& selection, const ScriptOptions& options, Output& out,
                  Progress& progress) {
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  progress.stage("ordering samples");
  const Column<uint32_t> rows = rows_by_time(samples);
  const std::vector<const TaskEvent*> events = shown_task_events(selection, options);
  LineWriter writer(profile, options);

  const auto precedes = [&](const TaskEvent* event, size_t row) {
    const Time time = samples.time[row];
    return event->time == time ? event->samples_before <= row : event->time < time;
  };
  // The events that come before the sample at `position`, or all of them at the end.
  const auto events_before = [&](size_t position) {
    if (position >= rows.size()) return events.end();
    return std::ranges::partition_point(
        events, [&](const TaskEvent* event) { return precedes(event, rows[position]); });
  };

  progress.stage("writing", rows.size());
  if (!out.is_file()) progress.finish();  // A status line would mingle with the text.
  const bool is_long = !profile.stacks.empty() || !samples.branches.empty();
  const size_t grain = is_long ? kStacksInAPiece : kLinesInAPiece;
  out.write_pieces(rows.size() / grain + 1, [&](size_t piece, TextBuffer& text) {
    const size_t begin = piece * grain;
    const size_t end = std::min(begin + grain, rows.size());
    auto event = begin == 0 ? events.begin() : events_before(begin - 1);
    const auto last_event = events_before(begin + grain - 1);
    for (size_t position = begin; position < end; ++position) {
      const size_t row = rows[position];
      for (; event < last_event && precedes(*event, row); ++event) {
        writer.put_task_event(**event, text);
      }
      if (selection.contains(row)) writer.put_sample(row, text);
    }
    for (; event < last_event; ++event) writer.put_task_event(**event, text);
    progress.advance(end - begin);
  });
}

}  // namespace hotline::text
