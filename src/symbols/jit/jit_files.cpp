#include "symbols/jit/jit_files.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/error.h"
#include "symbols/text_fields.h"

namespace hotline::symbols {
namespace {

constexpr uint32_t kMagic = 0x4a695444;
constexpr uint64_t kProcessorTicksFlag = 1;
// V8 signs its files in the header's padding. To each line's address it adds the size of the ELF
// header that `perf inject` would put before the code.
constexpr uint32_t kV8Padding = 0xdeadbeef;
constexpr uint64_t kV8LineShift = 0x40;

struct FileHeader {
  uint32_t magic, version, size, machine, padding, pid;
  uint64_t time, flags;
};

struct RecordHeader {
  uint32_t type, size;
  uint64_t time;
};

enum RecordType : uint8_t { kLoad = 0, kMove = 1, kDebugInfo = 2 };

struct Load {
  uint32_t pid, tid;
  uint64_t virtual_address, address, size, index;
};

struct Move {
  uint32_t pid, tid;
  uint64_t virtual_address, old_address, address, size, index;
};

class DumpReader {
 public:
  DumpReader(std::vector<JitFunction>& functions, uint64_t line_shift)
      : functions_(functions), line_shift_(line_shift) {}

  void read_record(ByteReader& file) {
    const auto header = file.read<RecordHeader>();
    ByteReader body(file.take(header.size - sizeof header), "jitdump record");
    try {
      if (header.type == kLoad) read_load(body, header.time);
      if (header.type == kMove) read_move(body, header.time);
      if (header.type == kDebugInfo) read_lines(body);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next record may be good.
    }
  }

 private:
  void read_load(ByteReader& body, Time time) {
    const auto load = body.read<Load>();
    JitFunction function{{load.address}, load.size, body.c_string(), time, body.take(load.size)};
    auto lines = waiting_lines_.extract(load.address);
    // Node 20 can write file names that hold NULs, after which its lines are out of step.
    if (lines && !lines.mapped().empty() && lines.mapped().back().offset <= load.size) {
      function.lines = std::make_shared<std::vector<JitLine>>(std::move(lines.mapped()));
    }
    by_index_[load.index] = functions_.size();
    functions_.push_back(std::move(function));
  }

  void read_move(ByteReader& body, Time time) {
    const auto move = body.read<Move>();
    const auto known = by_index_.find(move.index);
    if (known == by_index_.end()) return;
    JitFunction function = functions_[known->second];
    function.start = {move.address};
    function.time = time;
    functions_.push_back(std::move(function));
  }

  // Lines come before the code that they describe.
  void read_lines(ByteReader& body) {
    const uint64_t start = body.u64();
    std::vector<JitLine> lines;
    for (uint64_t count = body.u64(); count > 0; --count) {
      JitLine line{.offset = body.u64() - start - line_shift_, .line = body.u32()};
      body.skip(sizeof(uint32_t));  // The discriminator.
      line.file = body.c_string();
      if (line.file == "\xff" && !lines.empty()) line.file = lines.back().file;  // "As before".
      lines.push_back(line);
    }
    std::ranges::stable_sort(lines, {}, &JitLine::offset);
    waiting_lines_[start] = std::move(lines);
  }

  std::vector<JitFunction>& functions_;
  uint64_t line_shift_;
  absl::flat_hash_map<uint64_t, size_t> by_index_;
  absl::flat_hash_map<uint64_t, std::vector<JitLine>> waiting_lines_;
};

}  // namespace

std::vector<JitFunction> parse_perf_map(std::string_view text) {
  std::vector<JitFunction> functions;
  for_each_line(text, [&](std::string_view line) {
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    const std::string_view name = trim(line);
    if (start && size && !name.empty()) functions.push_back({{*start}, *size, name});
  });
  return functions;
}

JitDump parse_jit_dump(Bytes bytes) {
  JitDump dump;
  try {
    const auto header = ByteReader(bytes, "jitdump").read<FileHeader>();
    if (header.magic != kMagic) return dump;
    dump.has_monotonic_times = (header.flags & kProcessorTicksFlag) == 0;
    ByteReader file(bytes, "jitdump");
    file.skip(header.size);
    DumpReader reader(dump.functions, header.padding == kV8Padding ? kV8LineShift : 0);
    while (!file.empty()) reader.read_record(file);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the records before the cut are good.
  }
  std::ranges::stable_sort(dump.functions, {}, &JitFunction::time);
  return dump;
}

}  // namespace hotline::symbols
