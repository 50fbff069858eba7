#include "text/script/line_writer.h"

#include "base/printable.h"
#include "profile/seconds.h"
#include "text/script/branch_text.h"
#include "text/script/memory_text.h"
#include "text/script/task_event_text.h"

namespace hotline::text {
namespace {

constexpr size_t kNameWidth = 16;
constexpr size_t kTaskIdWidth = 7;

CodeForm branch_form(FieldSet fields) {
  if (fields.has(Field::BrStack)) return CodeForm::BranchAddress;
  return fields.has(Field::BrStackSym) ? CodeForm::BranchSymbol : CodeForm::BranchOffset;
}

}  // namespace

LineWriter::LineWriter(const Profile& profile, const ScriptOptions& options)
    : profile_(profile), options_(options), formats_(profile.tracing_data) {
  size_t name_width = 0;
  for (const Event& event : profile.events) name_width = std::max(name_width, event.name.size());
  for (const EventId id : profile.events.ids()) layouts_.add(lay_out(id, name_width));
  for (const Thread& thread : profile.threads) thread_names_.add(printable(thread.name));
}

LineWriter::Layout LineWriter::lay_out(EventId id, size_t name_width) {
  const Event& event = profile_.events[id];
  const FieldSet fields = options_.fields[id];
  Layout layout{fields, fmt::format("{:>{}}: ", printable(event.name), name_width)};
  if (fields.has(Field::Addr)) {
    // Only a page fault's address can be expected to lie in a file.
    const bool is_fault = event.name.find("faults") != std::string::npos;
    layout.data = code_text(CodeForm::DataAddress, is_fault ? fields : FieldSet());
  }
  if (fields.has(Field::Ip) && event.has_stacks && options_.shows_stacks) {
    layout.frames = code_text(options_.inlines ? CodeForm::InlinedFrame : CodeForm::Frame, fields);
  } else if (fields.has(Field::Ip)) {
    layout.sample = code_text(CodeForm::Sample, fields);
  }
  if (fields.has_any(kBranchFields)) layout.branches = code_text(branch_form(fields), fields);
  return layout;
}

const CodeText* LineWriter::code_text(CodeForm form, FieldSet fields) {
  fields = CodeText::relevant(fields);
  return &code_texts_.try_emplace({form, fields}, profile_, form, fields).first->second;
}

void LineWriter::put_start(const Layout& layout, ThreadId thread, TaskIds task, uint32_t cpu,
                           Time time, TextBuffer& out) const {
  const FieldSet fields = layout.fields;
  if (fields.has(Field::Comm)) {
    out.right(thread_names_[thread], layout.frames != nullptr ? 0 : kNameWidth);
    out.put(' ');
  }
  if (fields.has_any({Field::Pid, Field::Tid})) {
    out.decimal(fields.has(Field::Pid) ? task.pid : task.tid, kTaskIdWidth);
    if (fields.has(Field::Pid) && fields.has(Field::Tid)) {
      out.put('/');
      out.left(std::to_string(task.tid), kTaskIdWidth);
    }
    out.put(' ');
  }
  if (fields.has(Field::Cpu)) {
    out.put('[');
    cpu == kUnknownCpu ? out.put("-01") : out.decimal(cpu, 3, '0');
    out.put("] ");
  }
  if (fields.has(Field::Time)) {
    put_timestamp(out, time, options_.nanoseconds, 5);
    out.put(": ");
  }
}

void LineWriter::put_sample(size_t row, TextBuffer& out) {
  const Samples& samples = profile_.samples;
  const Layout& layout = layouts_[samples.event[row]];
  if (layout.fields.empty()) return;
  const Thread& thread = profile_.threads[samples.thread[row]];
  put_start(layout, samples.thread[row], {thread.pid, thread.tid}, samples.cpu[row],
            samples.time[row], out);
  if (layout.fields.has(Field::Period)) {
    out.decimal(samples.period[row], 10);
    out.put(' ');
  }
  if (layout.fields.has(Field::Event)) out.put(layout.name);
  if (layout.fields.has(Field::Trace) && !samples.raw.rows[row].empty()) {
    tracepoints::FieldPrinter& printer = field_printers_.local(formats_, options_.kernel_functions);
    const uint64_t tracepoint = *profile_.events[samples.event[row]].tracepoint;
    put_printable(out, printer.print(tracepoint, samples.raw.rows[row]));
  }
  if (layout.data != nullptr) out.put((*layout.data)[samples.data_location[row]]);
  if (layout.fields.has_any(kMemoryFields)) {
    put_memory_access(samples.memory_access[row], layout.fields, out);
  }
  if (layout.sample != nullptr) out.put((*layout.sample)[samples.location[row]]);
  if (layout.frames != nullptr) put_stack(*layout.frames, row, out);
  if (layout.branches != nullptr) put_branches(layout, row, out);
  out.put('\n');
}

void LineWriter::put_stack(const CodeText& frames, size_t row, TextBuffer& out) const {
  const auto stack = profile_.stacks[profile_.samples.stack[row]];
  out.put('\n');
  for (const LocationId frame : stack.first(std::min(stack.size(), options_.max_stack))) {
    out.put(frames[frame]);
  }
}

void LineWriter::put_branches(const Layout& layout, size_t row, TextBuffer& out) const {
  const bool leads_with_space = branch_form(layout.fields) != CodeForm::BranchSymbol;
  for (const Branch& branch : profile_.samples.branches.rows[row]) {
    if (leads_with_space) out.put(' ');
    out.put((*layout.branches)[branch.from]);
    out.put('/');
    out.put((*layout.branches)[branch.to]);
    put_branch_flags(branch, out);
  }
}

void LineWriter::put_task_event(const TaskEvent& event, TextBuffer& out) const {
  // What the recorder made up to describe the start has no time, and perf shows no task for it.
  const Thread& thread = profile_.threads[event.thread];
  const TaskIds task = event.time == 0 ? TaskIds{0, 0} : TaskIds{thread.pid, thread.tid};
  put_start(layouts_[event.event], event.thread, task, event.cpu, event.time, out);
  put_task_change(event.change, out);
  out.put('\n');
}

}  // namespace hotline::text
