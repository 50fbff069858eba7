// Gzipped CSV in Hive's layout: FOLDER/TABLE/host=HOST/recording=ID/data.csv.gz. docs/fleet.md has
// the columns.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "analysis/matching/stable_names.h"
#include "analysis/stacks/sample_frames.h"
#include "base/error.h"
#include "base/output_file.h"
#include "base/parallel.h"
#include "base/printable.h"
#include "base/radix_sort.h"
#include "export/export.h"
#include "export/pieces.h"
#include "export/stable_ids.h"
#include "export/unicode.h"

namespace hotline::exports {
namespace {

constexpr size_t kRowsPerPiece = 8192;
constexpr size_t kStacksPerPiece = 2048;

std::string cell(std::string_view text) {
  TextBuffer out;
  put_csv_text(out, well_formed(text));
  return std::string(out.view());
}

template <typename T>
std::string cell_if(bool is_known, T number) {
  return is_known ? fmt::to_string(number) : "";
}

// As Hive escapes it. A host's name comes from the recording, and must not lead out of the folder.
std::string partition_value(std::string_view text) {
  constexpr size_t kLongest = 64;
  if (text.empty()) return "__HIVE_DEFAULT_PARTITION__";
  std::string escaped;
  for (const unsigned char byte : well_formed(text.substr(0, kLongest))) {
    const bool is_plain =
        absl::ascii_isalnum(byte) || byte == '.' || byte == '-' || byte == '_' || byte >= 0x80;
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

// A few bits of each of the outermost functions. In this order, stacks that begin alike are
// neighbours, which deflates much faster and smaller.
uint64_t likeness_key(std::span<const uint64_t> functions) {
  constexpr size_t kBits = 3;
  uint64_t key = 0;
  for (size_t depth = 0; depth < 64 / kBits; ++depth) {
    key = key << kBits | (depth < functions.size() ? functions[depth] >> (64 - kBits) : 0);
  }
  return key;
}

class Writer {
 public:
  Writer(const Source& source, std::string folder)
      : source_(source),
        profile_(source.profile()),
        folder_(std::move(folder)),
        frames_(profile_, source.view),
        partition_(fmt::format("host={}/recording={}", partition_value(profile_.origin.host_name),
                               IdText(recording_id(profile_)).view())) {}

  // No table appears until all are written, and samples last: where they are, what they refer to
  // is too.
  void write() {
    write_recording();
    write_functions();
    write_series();
    identify_stacks();
    write_stacks();
    write_samples();
    for (OutputFile& file : files_) file.publish();
  }

 private:
  struct Stack {
    uint64_t id;
    uint64_t likeness;
    uint32_t row;  // A sample that has it.
  };

  void write_table(std::string_view name, std::string_view heading, size_t rows, size_t grain,
                   RenderRows render) {
    const std::string path = fmt::format("{}/{}/{}/data.csv.gz", folder_, name, partition_);
    Output& out = files_.emplace_back(path, PathRules{.makes_folders = true}).out();
    put_gzip(out, fmt::format("{}\n", heading));
    write_gzip_rows(out, rows, grain, render);
    out.finish();
  }

  void write_recording() {
    const Origin& origin = profile_.origin;
    const std::optional<uint64_t> wall_time = source_.wall_time();
    const bool has_times = profile_.last_sample_time != 0;
    write_table(
        "recordings",
        "file,command,kernel,cpu_model,first_time_ns,last_time_ns,first_unix_ns,lost_samples", 1, 1,
        [&](size_t, size_t, TextBuffer& text) {
          text.format(
              "{},{},{},{},{},{},{},{}\n", cell(source_.title),
              cell(fmt::format("{}", fmt::join(origin.command, " "))), cell(origin.kernel_release),
              cell(origin.cpu_model), cell_if(has_times, profile_.first_sample_time),
              cell_if(has_times, profile_.last_sample_time),
              cell_if(has_times && wall_time, wall_time.value_or(0)),
              cell_if(profile_.diagnostics.tells_losses, profile_.diagnostics.lost_samples));
        });
  }

  void write_functions() {
    const size_t count = profile_.functions.size();
    std::vector<std::string> lines(count);
    function_ids_.resize(count);
    function_texts_.resize(count);
    parallel_ranges(count, 512, [&](size_t begin, size_t end) {
      for (size_t at = begin; at < end; ++at) {
        const Function& function = profile_.functions[FunctionId::at(at)];
        const Module& module = profile_.modules[function.module];
        const std::string signature = analysis::signature(function);
        function_ids_[at] = function_id(module, function, signature);
        function_texts_[at] = IdText(function_ids_[at]);
        lines[at] = fmt::format("{},{},{},{},{},{}\n", function_texts_[at].view(),
                                cell(analysis::plain_name(function)), cell(signature),
                                cell(analysis::stable_name(module)), module.build_id.hex(),
                                function.kind == FunctionKind::Inlined);
      }
    });
    absl::flat_hash_set<uint64_t> seen(count);
    for (size_t at = 0; at < count; ++at) {
      if (!seen.insert(function_ids_[at]).second) lines[at].clear();
    }
    write_table("functions", "function_id,name,signature,module,build_id,inlined", count,
                kStacksPerPiece, [&](size_t begin, size_t end, TextBuffer& text) {
                  for (size_t at = begin; at < end; ++at) text.put(lines[at]);
                });
  }

  void write_series() {
    write_table("series", "device,name,unit,pid,begin_ns,end_ns,value", profile_.series.size(), 1,
                [&](size_t at, size_t, TextBuffer& text) {
                  const Series& series = profile_.series[at];
                  const std::string start = fmt::format(
                      "{},{},{},{}", cell(series.device), cell(series.name), cell(series.unit),
                      cell_if(series.pid.has_value(), series.pid.value_or(0)));
                  for (const Reading& reading : series.readings) {
                    if (!source_.selection.has_time(reading.begin) || !std::isfinite(reading.value))
                      continue;
                    text.format("{},{},{},{}\n", start, reading.begin, reading.end, reading.value);
                  }
                });
  }

  void identify_stacks() {
    for (uint32_t row = 0; row < profile_.samples.size(); ++row) {
      if (source_.selection.contains(row)) rows_.push_back(row);
    }
    stacks_.resize(rows_.size());
    parallel_ranges(rows_.size(), kRowsPerPiece, [&](size_t begin, size_t end) {
      analysis::SampleFrames frames(profile_, frames_);
      std::vector<uint64_t> ids;
      for (size_t at = begin; at < end; ++at) {
        const std::span<const uint32_t> functions = frames.of_row(rows_, at);
        ids.resize(functions.size());
        std::ranges::transform(functions, ids.begin(),
                               [&](uint32_t id) { return function_ids_[id]; });
        stacks_[at] = {stack_id(ids), likeness_key(ids), rows_[at]};
      }
    });
  }

  // Between spaces. Copies of a fixed size into `room` are what make this fast.
  void put_ids(TextBuffer& text, std::span<const uint32_t> functions, std::string& room) const {
    constexpr size_t kStep = sizeof(IdText) + 1;
    const size_t size = functions.size() * kStep;
    if (room.size() < size) room.resize(size, ' ');
    char* next = room.data();
    for (const uint32_t function : functions) {
      std::memcpy(std::exchange(next, next + kStep), function_texts_[function].view().data(),
                  sizeof(IdText));
    }
    text.put({room.data(), size - 1});
  }

  // A row for each frame would be tidier still, and some thirty times as many.
  void write_stacks() {
    // Most repeats are of a few hot stacks, and are cheaper to drop before sorting.
    Column<Stack> distinct;
    std::vector<std::optional<uint64_t>> recent(size_t{1} << 14);
    for (const Stack& stack : stacks_) {
      if (std::exchange(recent[stack.id % recent.size()], stack.id) != stack.id)
        distinct.push_back(stack);
    }
    radix_sort<Stack>(
        distinct, [](const Stack& stack) { return stack.likeness; },
        [](const Stack& a, const Stack& b) {
          return std::tie(a.likeness, a.id) < std::tie(b.likeness, b.id);
        });
    distinct.resize(distinct.size() - std::ranges::unique(distinct, {}, &Stack::id).size());
    std::vector<uint32_t> firsts;
    firsts.reserve(distinct.size());
    for (const Stack& stack : distinct) firsts.push_back(stack.row);
    write_table("stacks", "stack_id,function_ids", firsts.size(), kStacksPerPiece,
                [&](size_t begin, size_t end, TextBuffer& text) {
                  analysis::SampleFrames frames(profile_, frames_);
                  std::string list;
                  for (size_t at = begin; at < end; ++at) {
                    text.put(IdText(distinct[at].id).view());
                    text.put(',');
                    put_ids(text, frames.of_row(firsts, at), list);
                    text.put('\n');
                  }
                });
  }

  void write_samples() {
    Table<EventId, std::string> events(profile_.events.size());
    for (const analysis::EventSet& set : source_.events) {
      for (const EventId event : set.events) events[event] = cell(set.name) + ',';
    }
    Table<ThreadId, std::string> threads;
    for (const Thread& thread : profile_.threads) {
      threads.add(fmt::format("{},{},{},", cell(thread.name), cell_if(thread.pid >= 0, thread.pid),
                              cell_if(thread.tid >= 0, thread.tid)));
    }
    const Samples& samples = profile_.samples;
    write_table(
        "samples", "event,comm,pid,tid,cpu,period,time_ns,function_id,stack_id", rows_.size(),
        kRowsPerPiece, [&](size_t begin, size_t end, TextBuffer& text) {
          for (size_t at = begin; at < end; ++at) {
            const uint32_t row = rows_[at];
            const Event& event = profile_.events[samples.event[row]];
            text.put(events[samples.event[row]]);
            text.put(threads[samples.thread[row]]);
            if (samples.cpu[row] != kUnknownCpu) text.decimal(samples.cpu[row]);
            text.put(',');
            text.decimal(samples.period[row]);
            text.put(',');
            if (event.has_time) text.decimal(samples.time[row]);
            text.put(',');
            text.put(
                function_texts_[profile_.locations[samples.location[row]].function.value].view());
            text.put(',');
            text.put(IdText(stacks_[at].id).view());
            text.put('\n');
          }
        });
  }

  const Source& source_;
  const Profile& profile_;
  std::string folder_;
  analysis::Frames frames_;
  std::string partition_;
  std::deque<OutputFile> files_;
  std::vector<uint64_t> function_ids_;
  std::vector<IdText> function_texts_;
  std::vector<uint32_t> rows_;  // The selected ones,
  Column<Stack> stacks_;        // and their stacks.
};

}  // namespace

void write_tables(const Source& source, const std::string& folder) {
  Writer(source, folder).write();
}

}  // namespace hotline::exports
