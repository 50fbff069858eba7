#include "capture/tracing_data.h"

#include <unistd.h>

#include <map>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/words.h"
#include "host/tracefs.h"

namespace hotline::capture {
namespace {

using NamesBySubsystem = std::map<std::string, std::set<std::string>>;

// An event's name tells where its format is, unless the user renamed it.
void find_tracepoint(const host::System& system, const std::string& folder,
                     const perfdata::Attribute& event, NamesBySubsystem& found) {
  const auto take_if_it = [&](std::string_view subsystem, std::string_view name) {
    const auto id = system.number(fmt::format("{}/{}/{}/id", folder, subsystem, name));
    if (!id || !std::cmp_equal(*id, event.attr.config)) return false;
    found[std::string(subsystem)].emplace(name);
    return true;
  };
  const std::vector<std::string_view> words = split_words(event.name, ":/");
  if (words.size() >= 2 && take_if_it(words[0], words[1])) return;
  for (const std::string& subsystem : system.list(folder)) {
    for (const std::string& name : system.list(fmt::format("{}/{}", folder, subsystem))) {
      if (take_if_it(subsystem, name)) return;
    }
  }
  fail("cannot find the format of {}", event.name);
}

}  // namespace

ByteWriter collect_tracing_data(const host::System& system,
                                std::span<const perfdata::Attribute> events) {
  ByteWriter out;
  std::string folder;
  NamesBySubsystem tracepoints;
  for (const perfdata::Attribute& event : events) {
    if (event.attr.type != PERF_TYPE_TRACEPOINT) continue;
    if (folder.empty()) {
      const std::optional<std::string> tracefs = host::find_tracefs(system);
      if (!tracefs) fail("{}", host::explain_missing_tracefs(system));
      folder = *tracefs + "/events";
    }
    find_tracepoint(system, folder, event, tracepoints);
  }
  if (tracepoints.empty()) return out;

  const auto put_file = [&](std::string_view relative) {
    const std::string text =
        read_small_file(system.path(fmt::format("{}/{}", folder, relative))).value_or("");
    out.u64(text.size());
    out.append(as_bytes(text));
  };
  out.append(as_bytes("\x17\x08\x44tracing"));
  out.c_string("0.6");
  out.u8(0);  // Little-endian.
  out.u8(sizeof(long));
  out.u32(::getpagesize());
  for (const char* header : {"header_page", "header_event"}) {
    out.c_string(header);
    put_file(header);
  }
  out.u32(0);  // The formats of ftrace's own events.
  out.u32(tracepoints.size());
  for (const auto& [subsystem, names] : tracepoints) {
    out.c_string(subsystem);
    out.u32(names.size());
    for (const std::string& name : names) put_file(fmt::format("{}/{}/format", subsystem, name));
  }
  out.u32(0);  // Kernel symbols.
  // Some tracepoints log the address of a constant string in place of the string.
  const std::string strings =
      read_small_file(system.path(folder + "/../printk_formats")).value_or("");
  out.u32(strings.size());
  out.append(as_bytes(strings));
  out.u64(0);  // Process names.
  return out;
}

}  // namespace hotline::capture
