// Writes one sample or task event in the layout of `perf script`. Any thread may use it.
#pragma once

#include <map>
#include <string>

#include "base/parallel.h"
#include "text/script/code_text.h"
#include "text/script/script.h"

namespace hotline::text {

class LineWriter {
 public:
  LineWriter(const Profile& profile, const ScriptOptions& options);

  void put_sample(size_t row, TextBuffer& out);
  void put_task_event(const TaskEvent& event, TextBuffer& out) const;

 private:
  // What is the same for all lines of an event. A form of code that is not shown is null.
  struct Layout {
    FieldSet fields;
    std::string name;
    const CodeText* data = nullptr;
    const CodeText* sample = nullptr;
    const CodeText* frames = nullptr;
    const CodeText* branches = nullptr;
  };

  Layout lay_out(EventId id, size_t name_width);
  const CodeText* code_text(CodeForm form, FieldSet fields);
  void put_start(const Layout& layout, ThreadId thread, TaskIds task, uint32_t cpu, Time time,
                 TextBuffer& out) const;
  void put_stack(const CodeText& frames, size_t row, TextBuffer& out) const;
  void put_branches(const Layout& layout, size_t row, TextBuffer& out) const;

  const Profile& profile_;
  const ScriptOptions& options_;
  std::map<std::pair<CodeForm, FieldSet>, CodeText> code_texts_;
  Table<EventId, Layout> layouts_;
  Table<ThreadId, std::string> thread_names_;
  tracepoints::Formats formats_;
  PerWorker<tracepoints::FieldPrinter> field_printers_;
};

}  // namespace hotline::text
