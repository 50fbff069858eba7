#include "tui/views/zooming.h"

#include <fmt/format.h>

#include "tui/views/row_labels.h"

namespace hotline::tui {

using analysis::Filter;
using analysis::Key;

Zooming::Zooming(Session& session, FunctionList& list)
    : session_(session), list_(list), tasks_(session.shell().jobs()) {}

TaskQuestion Zooming::task_question(Key key) const {
  const Scope& scope = list_.ranking()->question;
  return {scope, list_.ranking(), list_.selected()->row, key};
}

std::optional<Zooming::Zoom> Zooming::to_task(const TaskQuestion& question,
                                              std::optional<ThreadId> answer) const {
  if (!answer) return std::nullopt;
  const Thread& task = question.profile().threads[*answer];
  return Zoom{analysis::filter_of_row(question.profile(), session_.focus().filter, {{question.key}},
                                      {.context = {.thread = *answer}}, false),
              question.key == Key::Process
                  ? fmt::format("process {} {}", task.pid, task.process_name)
                  : fmt::format("thread {} {}", task.tid, task.name)};
}

// To the samples that were taken in it.
std::optional<Zooming::Zoom> Zooming::to_module() const {
  const RankedRows& ranking = *list_.ranking();
  const Line& line = *list_.selected();
  const NamedFunction function = function_of(ranking, line);
  const ModuleId module = function.id.valid() ? function.profile->functions[function.id].module
                                              : ranking.table.rows[line.row].code.module;
  if (function.profile == nullptr || !module.valid()) return std::nullopt;
  Zoom zoom{session_.focus().filter, short_name(function.profile->modules[module])};
  zoom.filter.dsos = {function.profile->modules[module].name};
  return zoom;
}

std::optional<Zooming::Zoom> Zooming::to_kernel() const {
  Filter filter = session_.focus().filter;
  filter.dsos.clear();
  for (const Module& module : session_.snapshot()->profile.modules) {
    if (module.kind == ModuleKind::Kernel || module.kind == ModuleKind::KernelModule) {
      filter.dsos.push_back(module.name);
    }
  }
  return filter.dsos.empty() ? std::nullopt : std::optional(Zoom{filter, "kernel"});
}

// As in perf, the key that zoomed in zooms out again.
void Zooming::apply(std::optional<Zoom> zoom, std::string excuse) {
  if (!zoom) return session_.shell().say(std::move(excuse));
  session_.focus().place = list_.place();
  if (zoom->filter == session_.focus().filter) {
    if (session_.last_zoom_was(zoom->name)) return session_.undo();
    return session_.shell().say(fmt::format("Only {} is shown already; u zooms out.", zoom->name));
  }
  Focus& focus = session_.zoom();
  focus.filter = std::move(zoom->filter);
  focus.zooms.push_back(std::move(zoom->name));
}

void Zooming::zoom_to_row() {
  const RankedRows& ranking = *list_.ranking();
  const uint32_t row = list_.selected()->row;
  session_.focus().place = list_.place();
  Focus& focus = session_.zoom();
  if (focus.time) focus.filter.times = {*focus.time};
  focus.filter = analysis::filter_of_row(ranking.question.profile(), focus.filter,
                                         ranking.grouping_of(row), ranking.table.rows[row], true);
  if (focus.filter.times.size() == 1) focus.time = std::exchange(focus.filter.times, {}).front();
  focus.rows = function_rows();
  focus.zooms.push_back(fmt::format("{}", fmt::join(labels_of(ranking, row), " ")));
  list_.search.clear();
}

void Zooming::undo() {
  if (!list_.search.empty()) {
    list_.select(list_.cursor.at());
    list_.search.clear();
  } else if (session_.can_undo()) {
    session_.undo();
    if (session_.focus().place) list_.set_place(session_.focus().place);
  }
}

void Zooming::foresee() {
  const auto foresee_rows = [this](const std::optional<Zoom>& zoom) {
    if (zoom) list_.foresee_rows({zoom->filter, session_.focus().time});
  };
  for (const Key key : {Key::Thread, Key::Process}) {
    const TaskQuestion question = task_question(key);
    if (const auto known = tasks_.foresee(question)) foresee_rows(to_task(question, *known));
  }
  foresee_rows(to_module());
}

Bindings Zooming::bindings() {
  const auto task = [this](const Input& input) {
    if (list_.selected() == nullptr) return;
    const TaskQuestion question = task_question(input.key == 'p' ? Key::Process : Key::Thread);
    const auto known = tasks_.find(question);
    apply(to_task(question, known ? *known : question.answer()),
          "This row has no thread of its own.");
  };
  const auto module = [this] {
    if (list_.selected() != nullptr) apply(to_module(), "This line has no module.");
  };
  const auto kernel = [this] { apply(to_kernel(), "The kernel was not sampled."); };
  return {
      {U"p", "p", "Zoom to process", task},
      {U"t", "t", "Zoom to thread", task},
      {U"d", "d", "Zoom to module", on_key(module)},
      {U"k", "k", "Zoom to kernel", on_key(kernel)},
      {{'u', keys::kEscape, keys::kBackspace}, "u Esc", "Undo zoom, filter", on_key([this] {
         undo();
       })},
  };
}

}  // namespace hotline::tui
