#include "text/script/task_event_text.h"

#include <sys/mman.h>

#include "base/printable.h"

namespace hotline::text {
namespace {

std::string hex(uint64_t value) { return value == 0 ? "0" : fmt::format("{:#x}", value); }

void put(const Mapped& mapped, TextBuffer& out) {
  out.format("MMAP{} {}/{}: [{}({}) @ {}", mapped.is_extended ? "2" : "", mapped.task.pid,
             mapped.task.tid, hex(mapped.start.value), hex(mapped.size), hex(mapped.offset.value));
  if (!mapped.is_extended) {
    out.format("]: {} {}", mapped.is_code ? 'x' : 'r', printable(mapped.path));
    return;
  }
  if (const auto& inode = mapped.inode) {
    out.format(" {:02x}:{:02x} {} {}", inode->major, inode->minor, inode->number,
               inode->generation);
  } else {
    out.format(" <{}>", mapped.build_id.hex());
  }
  const auto may = [&](uint32_t bit, char letter) {
    return (mapped.protection & bit) != 0 ? letter : '-';
  };
  out.format("]: {}{}{}{} {}", may(PROT_READ, 'r'), may(PROT_WRITE, 'w'), may(PROT_EXEC, 'x'),
             (mapped.flags & MAP_SHARED) != 0 ? 's' : 'p', printable(mapped.path));
}

void put(const Renamed& renamed, TextBuffer& out) {
  out.format("COMM{}: {}:{}/{}", renamed.by_exec ? " exec" : "", printable(renamed.name),
             renamed.task.pid, renamed.task.tid);
}

void put_family(std::string_view name, TaskIds task, TaskIds parent, TextBuffer& out) {
  out.format("{}({}:{}):({}:{})", name, task.pid, task.tid, parent.pid, parent.tid);
}

void put(const Forked& forked, TextBuffer& out) {
  put_family("FORK", forked.task, forked.parent, out);
}

void put(const Exited& exited, TextBuffer& out) {
  put_family("EXIT", exited.task, exited.parent, out);
}

void put(const Switched& switched, TextBuffer& out) {
  out.put(switched.other ? "SWITCH_CPU_WIDE " : "SWITCH ");
  const std::string_view leaving = switched.preempted ? "OUT preempt" : "OUT";
  out.left(switched.out ? leaving : "IN", 11);
  if (const auto& other = switched.other) {
    out.format("  {} pid/tid: {:5}/{:<5}", switched.out ? "next" : "prev", other->pid, other->tid);
  }
}

}  // namespace

void put_task_change(const TaskChange& change, TextBuffer& out) {
  out.put("PERF_RECORD_");
  std::visit([&](const auto& what) { put(what, out); }, change);
}

}  // namespace hotline::text
