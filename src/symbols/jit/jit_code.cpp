#include "symbols/jit/jit_code.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/error.h"
#include "base/users.h"
#include "base/words.h"
#include "symbols/files/identity.h"

namespace hotline::symbols {
namespace {

FileBytes bytes_of(const Descriptor& file, const std::string& path) try {
  return file ? FileBytes::of_descriptor(file.get(), path) : FileBytes();
} catch (const Error&) {
  return {};
}

// A map that was not copied into --symfs is looked for where perf looks.
std::string map_path_of(const FileFinder& finder, const Module& module) {
  const std::string path = fmt::format("/tmp/perf-{}.map", module.pid);
  const std::string copy = finder.local_path(path);
  return ::access(copy.c_str(), F_OK) == 0 ? copy : path;
}

// Anyone can put a map in /tmp, or leave one under a pid that is used again. A recording does not
// tell whose a process was, so only one that still runs can show that a map is not its own.
bool runs_as_other_user(int32_t pid, uid_t user) {
  constexpr std::string_view kLabel = "\nUid:";
  const std::string status = read_small_file(fmt::format("/proc/{}/status", pid)).value_or("");
  const size_t at = status.find(kLabel);
  if (at == std::string::npos) return false;
  const std::string_view rest = std::string_view(status).substr(at + kLabel.size());
  return std::ranges::none_of(split_words(rest.substr(0, rest.find('\n')), "\t"),
                              [&](std::string_view id) { return parse_number<uid_t>(id) == user; });
}

}  // namespace

JitCode::JitCode(const FileFinder& finder, const Module& module, const Origin& origin)
    : ModuleCode(module),
      dump_path_(module.jit_dump_path.empty() ? "" : finder.local_path(module.jit_dump_path)),
      map_path_(map_path_of(finder, module)),
      is_on_monotonic_clock_(origin.clock_id == CLOCK_MONOTONIC) {
  if (is_from_this_boot(origin)) local_pid_ = module.pid;
}

const JitCode::Source& JitCode::dump() const {
  return dump_.get([&] {
    const Descriptor opened = open_regular_file(dump_path_);
    FileBytes file = bytes_of(opened, dump_path_);
    JitDump parsed = parse_jit_dump(file.bytes());
    const bool has_times = parsed.has_monotonic_times && is_on_monotonic_clock_;
    return Source{std::move(file),
                  JitHistory(std::move(parsed.functions),
                             has_times ? JitHistory::Times::Known : JitHistory::Times::Unusable),
                  stamp_of(opened.get())};
  });
}

const JitCode::Source& JitCode::map() const {
  return map_.get([&] {
    const Descriptor opened = open_regular_file(map_path_);
    const std::optional<FileStamp> stamp = stamp_of(opened.get());
    const bool is_foreign = stamp && local_pid_ && !is_trusted(stamp->owner) &&
                            runs_as_other_user(*local_pid_, stamp->owner);
    FileBytes file = is_foreign ? FileBytes() : bytes_of(opened, map_path_);
    JitHistory history(parse_perf_map(file.text()), JitHistory::Times::Absent);
    return Source{std::move(file), std::move(history), stamp, is_foreign};
  });
}

std::optional<CodeSymbol> JitCode::find_symbol(FileOffset offset, uint32_t generation) const {
  const JitFunction* function = dump().history.find({offset.value}, generation);
  // A map knows no times either, and would only guess.
  if (function == nullptr && !dump().history.is_ambiguous())
    function = map().history.find({offset.value}, 0);
  if (function == nullptr) return std::nullopt;
  return CodeSymbol{std::string(function->name),
                    FunctionKind::Symbol,
                    {function->start.value},
                    function->size,
                    offset + 1};
}

std::string JitCode::problem() const {
  if (dump().history.is_ambiguous())
    return fmt::format(
        "{} reuses addresses, and its times are not on the recording's clock; "
        "record with -k mono",
        dump_path_);
  if (!dump().history.empty() || !map().history.empty()) return {};
  if (map().is_foreign)
    return fmt::format("{} belongs to another user than its process, so it is not read", map_path_);
  if (!dump_path_.empty())
    return fmt::format("{} cannot be read; keep it until the report is made", dump_path_);
  return fmt::format(
      "{} names no JIT code; have the runtime write it (node --perf-basic-prof, "
      "python -X perf, java -XX:+DumpPerfMapAtExit)",
      map_path_);
}

std::vector<std::byte> JitCode::code_at(FileOffset start, uint64_t size,
                                        uint32_t generation) const {
  const JitFunction* const function = dump().history.find({start.value}, generation);
  if (function == nullptr) return {};
  const Bytes rest = function->code.subspan(start.value - function->start.value);
  const Bytes code = rest.first(std::min(size, rest.size()));
  return {code.begin(), code.end()};
}

std::vector<binary::InlineChain> JitCode::source_at(std::span<const FileOffset> offsets,
                                                    uint32_t generation) const {
  std::vector<binary::InlineChain> chains(offsets.size());
  for (size_t index = 0; index < offsets.size(); ++index) {
    const RuntimeAddress address{offsets[index].value};
    const JitFunction* const function = dump().history.find(address, generation);
    if (function == nullptr || !function->lines) continue;
    const auto after =
        std::ranges::upper_bound(*function->lines, address - function->start, {}, &JitLine::offset);
    if (after != function->lines->begin()) chains[index] = {{{}, after[-1].file, after[-1].line}};
  }
  return chains;
}

}  // namespace hotline::symbols
