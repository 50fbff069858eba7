#include "text/report/labels.h"

#include "base/path.h"
#include "base/printable.h"
#include "profile/seconds.h"
#include "text/branches/labels.h"

namespace hotline::text {
namespace {

using analysis::Key;
using analysis::ReportRow;

void put_task(TextBuffer& out, int32_t id, std::string_view name) {
  out.decimal(id, 7);
  out.put(':');
  put_printable(out, name);
}

void put_place(TextBuffer& out, std::optional<int64_t> number, size_t width) {
  out.repeat(' ', width - 3);
  number ? out.decimal(*number, 3, '0') : out.put("  ?");
}

void put_source_line(TextBuffer& out, const Profile& profile, const analysis::Code& code,
                     const LabelStyle& style) {
  if (code.line == 0) return put_function(out, profile.functions[code.function], style);
  put_printable(out, source_file_name(profile, code.file, style));
  out.put(':');
  out.decimal(code.line);
}

void put_symbol(TextBuffer& out, const Profile& profile, const Function& function,
                const LabelStyle& style) {
  out.put(privilege_mark(profile.modules[function.module].privilege));
  put_function(out, function, style);
}

}  // namespace

std::string_view key_title(Key key, const LabelStyle& style) {
  switch (key) {
    case Key::Event:
      return "Event";
    case Key::Host:
      return "Host";
    case Key::Comm:
      return "Command";
    case Key::Process:
      return "   Tgid:Command";
    case Key::Thread:
      return style.calls_threads_pid ? "    Pid:Command" : "    Tid:Command";
    case Key::Cpu:
      return "CPU";
    case Key::Socket:
      return "Socket";
    case Key::Die:
      return "Die";
    case Key::Core:
      return "Core";
    case Key::Node:
      return "Node";
    case Key::Time:
      return style.nanoseconds ? "Time            " : "Time        ";
    case Key::Module:
      return "Shared Object";
    case Key::Function:
      return "Symbol";
    case Key::SourceFile:
      return "Source File";
    case Key::SourceLine:
      return "Source:Line";
    default:
      return branch_key_title(key);
  }
}

std::string_view function_name(const Function& function, const LabelStyle& style) {
  return style.demangles || function.symbol.empty() ? function.name : function.symbol;
}

std::string_view source_file_name(const Profile& profile, SourceFileId file,
                                  const LabelStyle& style) {
  if (!file.valid()) return "[unknown]";
  const std::string_view path = profile.source_files[file];
  return style.full_source_paths ? path : base_name(path);
}

void put_function(TextBuffer& out, const Function& function, const LabelStyle& style) {
  put_printable(out, function_name(function, style));
  if (function.kind == FunctionKind::Inlined) out.put(" (inlined)");
}

std::string_view privilege_mark(Privilege privilege) {
  switch (privilege) {
    case Privilege::User:
      return "[.] ";
    case Privilege::Kernel:
      return "[k] ";
    case Privilege::Hypervisor:
      return "[H] ";
    case Privilege::GuestUser:
      return "[u] ";
    case Privilege::GuestKernel:
      break;
  }
  return "[g] ";
}

void put_label(TextBuffer& out, Key key, const Profile& profile, const ReportRow& row,
               const LabelStyle& style) {
  const analysis::Context& context = row.context;
  const auto thread = [&]() -> const Thread& { return profile.threads[context.thread]; };
  switch (key) {
    case Key::Event:
      return put_printable(out, profile.events[context.event].name);
    case Key::Host:
      if (profile.host_of(context.thread).empty()) return out.put("[unknown]");
      return put_printable(out, profile.host_of(context.thread));
    case Key::Comm:
      return put_printable(out, thread().name);
    case Key::Process:
      return put_task(out, thread().pid, thread().process_name);
    case Key::Thread:
      return put_task(out, thread().tid, thread().name);
    case Key::Cpu:
      return put_place(out, context.known_cpu(), 3);
    case Key::Socket:
      return put_place(out, analysis::place_of(key, profile, context.cpu).socket, 6);
    case Key::Die:
    case Key::Core:
      return out.put(analysis::place_label(key, profile, context.cpu).value_or("?"));
    case Key::Node:
      return put_place(out, analysis::place_of(key, profile, context.cpu).node, 4);
    case Key::Time:
      if (!profile.events[context.event].has_time) return out.put('?');
      return put_timestamp(out, context.time, style.nanoseconds);
    case Key::Module:
      return put_printable(out, profile.modules[row.code.module].name);
    case Key::Function:
      return put_symbol(out, profile, profile.functions[row.code.function], style);
    case Key::SourceFile:
      return put_printable(out, source_file_name(profile, row.code.file, style));
    case Key::SourceLine:
      return put_source_line(out, profile, row.code, style);
    default:
      return put_branch_label(out, key, profile, row, style);
  }
}

TextColumn key_column(Key key, const Profile& profile, const analysis::ReportTable& table,
                      const LabelStyle& style) {
  const auto cell = [&, key](size_t row, TextBuffer& out) {
    put_label(out, key, profile, table.rows[row], style);
  };
  const bool is_ragged =
      key == Key::Function || key == Key::SourceFile || key == Key::SourceLine || key == Key::Time;
  return {std::string(key_title(key, style)), cell, is_ragged ? Align::Ragged : Align::Left};
}

}  // namespace hotline::text
