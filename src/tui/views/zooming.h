// The keys that narrow the samples to what a line of the list stands for, and widen them again.
#pragma once

#include "tui/views/function_list.h"

namespace hotline::tui {

class Zooming {
 public:
  // Borrows both.
  Zooming(Session& session, FunctionList& list);

  Bindings bindings();
  // To the functions of the selected row, which is not one itself.
  void zoom_to_row();
  // Clears the filter, or else takes back the last zoom.
  void undo();
  // Starts on the rows of the zooms to the selected line.
  void foresee();

 private:
  struct Zoom {
    analysis::Filter filter;
    std::string name;
  };

  TaskQuestion task_question(analysis::Key key) const;
  std::optional<Zoom> to_task(const TaskQuestion& question, std::optional<ThreadId> answer) const;
  std::optional<Zoom> to_module() const;
  std::optional<Zoom> to_kernel() const;
  void apply(std::optional<Zoom> zoom, std::string excuse);

  Session& session_;
  FunctionList& list_;
  Answers<TaskQuestion, std::optional<ThreadId>> tasks_;
};

}  // namespace hotline::tui
