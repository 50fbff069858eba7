#include "tui/views/zooming.h"

#include <fmt/format.h>

#include <algorithm>

namespace hotline::tui {
namespace {

using analysis::Filter;
using analysis::Key;

std::vector<Key> function_keys() { return Settings{}.query.grouping.keys; }

// As in perf, the key that zoomed in zooms out again.
void zoom_to(Session& session, const Filter& filter, std::string name) {
  if (filter == session.focus().filter) {
    if (session.last_zoom_was(name)) return session.undo();
    return session.shell().say(fmt::format("Only {} is shown already; u zooms out.", name));
  }
  Focus& focus = session.zoom();
  focus.filter = filter;
  focus.zooms.push_back(std::move(name));
}

}  // namespace

void zoom_to_task(Session& session, const RankedRows& ranking, uint32_t row, Key key) {
  const RowsQuestion& asked = ranking.question;
  const std::optional<ThreadId> found = analysis::heaviest_task(
      asked.profile(), asked.filter, asked.grouping(), ranking.table.rows[row], key);
  if (!found) return session.shell().say("This row has no thread of its own.");
  const Thread& thread = asked.profile().threads[*found];
  Filter filter = session.focus().filter;
  if (key == Key::Process) {
    filter.pids = {thread.pid};
    zoom_to(session, filter, fmt::format("process {} {}", thread.pid, thread.process_name));
  } else {
    filter.tids = {thread.tid};
    zoom_to(session, filter, fmt::format("thread {} {}", thread.tid, thread.name));
  }
}

void zoom_to_module(Session& session, const RankedRows& ranking, const Line& line) {
  const NamedFunction function = function_of(ranking, line);
  const ModuleId module = function.id.valid() ? function.profile->functions[function.id].module
                                              : ranking.table.rows[line.row].code.module;
  if (function.profile == nullptr || !module.valid()) {
    return session.shell().say("This line has no module.");
  }
  const std::string& name = function.profile->modules[module].name;
  Filter filter = session.focus().filter;
  filter.dsos = {name};
  zoom_to(session, filter, name);
}

void zoom_to_kernel(Session& session) {
  Filter filter = session.focus().filter;
  filter.dsos.clear();
  for (const Module& module : session.snapshot()->profile.modules) {
    if (module.kind == ModuleKind::Kernel || module.kind == ModuleKind::KernelModule) {
      filter.dsos.push_back(module.name);
    }
  }
  if (filter.dsos.empty()) return session.shell().say("The kernel was not sampled.");
  zoom_to(session, filter, "kernel");
}

void zoom_to_row(Session& session, const RankedRows& ranking, uint32_t row) {
  std::vector<std::string> labels;
  labels.reserve(ranking.question.keys.size());
  for (const Key key : ranking.question.keys) labels.push_back(label_of(ranking, key, row));
  Focus& focus = session.zoom();
  if (focus.time) focus.filter.times = {*focus.time};
  focus.filter =
      analysis::filter_of_row(ranking.question.profile(), focus.filter, ranking.question.grouping(),
                              ranking.table.rows[row], true);
  if (focus.filter.times.size() == 1) focus.time = std::exchange(focus.filter.times, {}).front();
  focus.keys = function_keys();
  focus.zooms.push_back(fmt::format("{}", fmt::join(labels, " ")));
}

void step_grouping(Session& session, bool forwards) {
  std::vector<std::vector<Key>> groupings = {
      function_keys(), {Key::Module}, {Key::Process}, {Key::Thread}, {Key::Comm}};
  const std::vector<Key>& given = session.settings().query.grouping.keys;
  if (std::ranges::count(groupings, given) == 0) groupings.push_back(given);
  std::vector<Key>& keys = session.focus().keys;
  const size_t at = std::ranges::find(groupings, keys) - groupings.begin();
  keys = groupings[(at + (forwards ? 1 : groupings.size() - 1)) % groupings.size()];
}

}  // namespace hotline::tui
