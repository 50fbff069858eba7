#include "capture/sampling/setup/prehistory.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#include <fstream>
#include <set>

#include "base/file.h"
#include "base/words.h"
#include "binary/elf_file.h"
#include "perfdata/writing/records.h"
#include "symbols/text_fields.h"

namespace hotline::capture {
namespace {

using perfdata::RecordType;

uint64_t hexadecimal(std::string_view text) { return symbols::take_hex(text).value_or(0); }

void finish_record(size_t start, Channel channel, const RecordSuffix& suffix, Batch& batch) {
  batch.records.pad(start);
  batch.records.write(suffix);
  perfdata::close_record(batch.records, start);
  batch.enter(channel, start);
}

void add_mapping(const Mapped& mapped, Batch& batch) {
  ByteWriter& out = batch.records;
  uint16_t misc =
      mapped.privilege == Privilege::Kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
  if (!mapped.is_code) misc |= PERF_RECORD_MISC_MMAP_DATA;
  if (!mapped.build_id.empty()) misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
  const size_t start = perfdata::begin_record(out, RecordType::Mmap2, misc);
  out.write(mapped.task);
  out.write(std::array{mapped.start.value, mapped.size, mapped.offset.value});
  if (const Bytes id = mapped.build_id.bytes(); !id.empty()) {
    out.u32(id.size());
    out.append(id);
    out.zeros(BuildId::kMaxSize - id.size());
  } else {
    out.write(mapped.inode.value_or(Inode()));
  }
  out.u32(mapped.protection);
  out.u32(mapped.flags);
  out.c_string(mapped.path);
  finish_record(start, Channel::Tasks, {mapped.task}, batch);
}

// "7f00-7f80 r-xp 00001000 fe:01 1234   /usr/lib/libc.so.6"
std::optional<Mapped> parse_maps_line(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line, " ");
  if (words.size() < 5 || words[1].size() < 4) return std::nullopt;
  const std::vector<std::string_view> range = split_words(words[0], "-");
  const std::vector<std::string_view> device = split_words(words[3], ":");
  if (range.size() != 2 || device.size() != 2) return std::nullopt;
  const std::string_view access = words[1];
  Mapped mapped{
      .start = {hexadecimal(range[0])},
      .size = hexadecimal(range[1]) - hexadecimal(range[0]),
      .offset = {hexadecimal(words[2])},
      .path = std::string(words.size() > 5 ? line.substr(words[5].data() - line.data()) : "//anon"),
      .is_code = access[2] == 'x'};
  mapped.protection = (access[0] == 'r' ? PROT_READ : 0) | (access[1] == 'w' ? PROT_WRITE : 0) |
                      (mapped.is_code ? PROT_EXEC : 0);
  mapped.flags = access[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
  mapped.inode = Inode{.major = static_cast<uint32_t>(hexadecimal(device[0])),
                       .minor = static_cast<uint32_t>(hexadecimal(device[1])),
                       .number = parse_number<uint64_t>(words[4]).value_or(0)};
  return mapped;
}

Mapped kernel_mapping(const host::System& system, std::string path, std::string_view notes) {
  const std::string bytes = read_small_file(system.path(notes)).value_or("");
  return {.task = {-1, 0},
          .path = std::move(path),
          .privilege = Privilege::Kernel,
          .build_id = binary::build_id_in_notes(as_bytes(bytes))};
}

}  // namespace

// It is near the top of the list, so this need not wait for the kernel to print the rest.
uint64_t address_of_kernel_text(const host::System& system) {
  std::ifstream symbols(system.path("/proc/kallsyms"));
  for (std::string line; std::getline(symbols, line);) {
    const bool is_text = line.find(" T ") != std::string::npos;
    if (line.ends_with(" _text")) return hexadecimal(line.substr(0, line.find(' ')));
    if (is_text && line.starts_with("0000000000000000")) break;  // Addresses are hidden.
  }
  return 0;
}

void add_kernel_mappings(const host::System& system, Batch& batch) {
  constexpr uint64_t kUpperHalf = uint64_t{1} << 63;
  Mapped kernel = kernel_mapping(system, "[kernel.kallsyms]_text", "/sys/kernel/notes");
  kernel.offset = {address_of_kernel_text(system)};
  kernel.start = {kernel.offset.value != 0 ? kernel.offset.value : kUpperHalf};
  kernel.size = UINT64_MAX - kernel.start.value;
  add_mapping(kernel, batch);

  // "nf_log 16384 1 - Live 0xffffffffc0a01000"
  const std::string modules = system.text("/proc/modules").value_or("");
  for (const std::string_view line : split_words(modules, "\n")) {
    const std::vector<std::string_view> words = split_words(line, " ");
    if (words.size() < 6 || hexadecimal(words[5]) == 0) continue;
    Mapped module =
        kernel_mapping(system, fmt::format("[{}]", words[0]),
                       fmt::format("/sys/module/{}/notes/.note.gnu.build-id", words[0]));
    module.start = {hexadecimal(words[5])};
    module.size = parse_number<uint64_t>(words[1]).value_or(0);
    add_mapping(module, batch);
  }
}

void add_task_name(const host::Task& task, Batch& batch) {
  const TaskIds ids{task.pid, task.tid};
  const size_t start = perfdata::begin_record(batch.records, RecordType::Comm);
  batch.records.write(ids);
  batch.records.c_string(task.name);
  finish_record(start, Channel::Tasks, {ids}, batch);
}

void add_running_tasks(const host::System& system, std::span<const host::Task> tasks,
                       bool with_data_mappings, Batch& batch) {
  std::set<int32_t> mapped_processes;
  for (const host::Task& task : tasks) {
    add_task_name(task, batch);
    if (mapped_processes.contains(task.pid)) continue;
    // A first thread that has ended shows no mappings, while the others still do.
    const std::string maps =
        system.text(fmt::format("/proc/{}/task/{}/maps", task.pid, task.tid)).value_or("");
    if (!maps.empty()) mapped_processes.insert(task.pid);
    for (const std::string_view line : split_words(maps, "\n")) {
      std::optional<Mapped> mapped = parse_maps_line(line);
      if (!mapped || (!mapped->is_code && !with_data_mappings)) continue;
      mapped->task = {task.pid, task.pid};
      add_mapping(*mapped, batch);
    }
  }
}

void add_sleeping_tasks(const host::System& system, std::span<const host::Task> tasks, Time now,
                        Batch& batch) {
  for (const host::Task& task : tasks) {
    const std::string status =
        system.text(fmt::format("/proc/{}/task/{}/stat", task.pid, task.tid)).value_or(")");
    const std::string_view after_name = std::string_view(status).substr(status.rfind(')') + 1);
    if (!after_name.starts_with(" S") && !after_name.starts_with(" D")) continue;
    const size_t start =
        perfdata::begin_record(batch.records, RecordType::Switch, PERF_RECORD_MISC_SWITCH_OUT);
    finish_record(start, Channel::Switches, {{task.pid, task.tid}, now}, batch);
  }
}

}  // namespace hotline::capture
