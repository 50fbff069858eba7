// The Firefox Profiler's processed format, in version 55, which it upgrades on loading. In that
// version each thread has tables of its own, so threads are built side by side.
#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/trees/flame_chart.h"
#include "analysis/trees/prefix_tree.h"
#include "base/json_writer.h"
#include "base/parallel.h"
#include "export/export.h"
#include "export/pieces.h"
#include "export/thread_labels.h"

namespace hotline::exports {
namespace {

using analysis::ThreadRows;

constexpr size_t kValuesPerPiece = size_t{1} << 16;
constexpr double kNanosPerMilli = 1e6;
constexpr int kLibraryResource = 1;

constexpr std::string_view kCategories =
    R"("categories":[)"
    R"({"name":"Other","color":"grey","subcategories":["Other"]},)"
    R"({"name":"User","color":"yellow","subcategories":["Other"]},)"
    R"({"name":"Kernel","color":"orange","subcategories":["Other"]},)"
    R"({"name":"JIT","color":"green","subcategories":["Other"]}])";

int category_of(const Module& module) {
  if (module.kind == ModuleKind::Unmapped || module.kind == ModuleKind::Marker) return 0;
  if (module.kind == ModuleKind::Anonymous) return 3;
  return module.privilege == Privilege::User ? 1 : 2;
}

// Exact, and without the zeros at the end.
void put_millis(TextBuffer& out, Time nanos) {
  out.decimal(nanos / 1'000'000);
  uint32_t rest = nanos % 1'000'000;
  if (rest == 0) return;
  size_t digits = 6;
  for (; rest % 10 == 0; rest /= 10) --digits;
  out.put('.');
  out.decimal(rest, digits, '0');
}

struct ThreadStacks {
  analysis::PrefixTree tree;
  std::vector<uint32_t> node_of_sample;
};

// A thread's functions and modules, numbered by first use. Frames are functions, one to one.
struct ThreadCode {
  ThreadCode(const Profile& profile, const analysis::PrefixTree& tree,
             std::vector<uint32_t>& numbers) {
    for (const analysis::PrefixTree::Node& node : tree.nodes() | std::views::drop(1)) {
      uint32_t& number = numbers[node.frame];
      if (number < functions.size() && functions[number].value == node.frame) continue;
      number = functions.size();
      functions.push_back({node.frame});
      const ModuleId module = profile.functions[functions.back()].module;
      if (resources.try_emplace(module, modules.size()).second) modules.push_back(module);
    }
  }

  std::vector<FunctionId> functions;
  std::vector<ModuleId> modules;
  absl::flat_hash_map<ModuleId, uint32_t> resources;
};

class Writer {
 public:
  Writer(const Source& source, Output& out)
      : source_(source),
        profile_(source.profile()),
        out_(out),
        json_(out),
        threads_(analysis::rows_by_thread(source.selection)),
        numbers_(profile_.functions.size()) {
    const Column<uint64_t>& periods = profile_.samples.period;
    const uint64_t first = periods[threads_[0].rows[0]];
    for (const ThreadRows& thread : threads_) {
      is_weighted_ |=
          std::ranges::any_of(thread.rows, [&](auto row) { return periods[row] != first; });
    }
    is_weighted_ |= profile_.events[source.events[0].events[0]].is_waiting;
  }

  void write() {
    const analysis::Frames functions(profile_, source_.view);
    std::vector<ThreadStacks> stacks(threads_.size());
    parallel_for(threads_.size(), [&](size_t index) {
      analysis::SampleFrames frames(profile_, functions);
      const std::vector<uint32_t>& rows = threads_[index].rows;
      ThreadStacks own;
      own.node_of_sample.reserve(rows.size());
      for (size_t at = 0; at < rows.size(); ++at) {
        own.node_of_sample.push_back(own.tree.add(frames.of_row(rows, at)));
      }
      stacks[index] = std::move(own);
    });
    json_.begin_object();
    write_meta();
    write_libraries();
    json_.key("threads").begin_array();
    for (size_t index = 0; index < threads_.size(); ++index)
      write_thread(threads_[index], stacks[index]);
    json_.end_array();
    json_.end_object();
    out_.put('\n');
  }

 private:
  // Fields whose text is fixed. They follow another field.
  void put_fixed(std::string_view fields) { out_.format(",{}", fields); }

  template <typename Put>
  void column(std::string_view name, size_t length, Put put) {
    json_.key(name).begin_array();
    const auto render = [&](size_t begin, size_t end, TextBuffer& text) {
      for (size_t index = begin; index < end; ++index) {
        if (index > 0) text.put(',');
        put(index, text);
      }
    };
    length < kValuesPerPiece ? render(0, length, out_)
                             : write_rows(out_, length, kValuesPerPiece, render);
    json_.end_array();
    out_.flush_if_full();
  }
  void constant_columns(std::initializer_list<std::string_view> names, size_t length,
                        std::string_view value) {
    for (const auto name : names)
      column(name, length, [&](size_t, TextBuffer& text) { text.put(value); });
  }
  void begin_table(std::string_view name, size_t length) {
    json_.key(name).begin_object();
    json_.field("length", length);
  }

  void write_meta() {
    const Origin& origin = profile_.origin;

    json_.key("meta").begin_object();
    json_.field("product", source_.title_with_event());
    json_.field("interval", analysis::usual_sample_time(profile_, threads_) / kNanosPerMilli);
    json_.field("startTime", source_.wall_time().value_or(0) / kNanosPerMilli);
    if (!origin.kernel_release.empty()) json_.field("oscpu", "Linux " + origin.kernel_release);
    if (!origin.cpu_model.empty()) json_.field("CPUName", origin.cpu_model);
    put_fixed(kCategories);
    put_fixed(R"("version":24,"preprocessedProfileVersion":55,"processType":0,"stackwalk":1,)"
              R"("importedFrom":"hotline","symbolicated":true,"symbolicationNotSupported":true,)"
              R"("usesOnlyOneStackType":true,"sourceCodeIsNotOnSearchfox":true,"markerSchema":[])");
    json_.end_object();
  }

  void write_libraries() {
    json_.key("libs").begin_array();
    for (const Module& module : profile_.modules) {
      json_.begin_object();
      for (const auto* name : {"name", "debugName"}) json_.field(name, module.name);
      for (const auto* name : {"path", "debugPath"}) json_.field(name, module.path);
      json_.field("codeId",
                  module.build_id.empty() ? std::nullopt : std::optional(module.build_id.hex()));
      put_fixed(R"("breakpadId":"","arch":"")");
      json_.end_object();
    }
    json_.end_array();
  }

  void write_thread(const ThreadRows& thread, const ThreadStacks& stacks) {
    const Thread& task = profile_.threads[thread.thread];
    const std::string host = host_prefix(profile_, thread.thread);
    json_.begin_object();
    json_.field("name", task.name);
    json_.field("processName", host + task.process_name);
    json_.field("pid", host + std::to_string(task.pid));
    json_.field("tid", host + std::to_string(task.tid));
    json_.field("isMainThread", task.pid == task.tid);
    put_fixed(
        R"("processType":"default","processStartupTime":0,"processShutdownTime":null,)"
        R"("registerTime":0,"unregisterTime":null,"pausedRanges":[],)"
        R"("markers":{"length":0,"category":[],"data":[],"endTime":[],"name":[],"phase":[],"startTime":[]},)"
        R"("nativeSymbols":{"length":0,"address":[],"functionSize":[],"libIndex":[],"name":[]})");
    write_samples(thread.rows, stacks.node_of_sample);
    const ThreadCode code(profile_, stacks.tree, numbers_);
    const auto nodes = std::span(stacks.tree.nodes()).subspan(1);
    begin_table("stackTable", nodes.size());
    column("prefix", nodes.size(), [&](size_t at, TextBuffer& text) {
      nodes[at].parent == 0 ? text.put("null") : text.decimal(nodes[at].parent - 1);
    });
    column("frame", nodes.size(),
           [&](size_t at, TextBuffer& text) { text.decimal(numbers_[nodes[at].frame]); });
    json_.end_object();
    write_code(code);
    json_.end_object();
  }

  // Where periods vary, a sample weighs its time, or else its period over the mean one.
  void write_samples(std::span<const uint32_t> rows, std::span<const uint32_t> nodes) {
    const Samples& samples = profile_.samples;
    const analysis::EventSet& event = source_.events[0];
    const bool weighs_time = is_weighted_ && source_.is_time(event);
    const double mean =
        std::max(1.0, static_cast<double>(event.weight.period) / event.weight.samples);
    begin_table("samples", rows.size());
    json_.field("weightType", std::string_view(weighs_time ? "tracing-ms" : "samples"));
    column("stack", rows.size(), [&](size_t at, TextBuffer& text) { text.decimal(nodes[at] - 1); });
    column("timeDeltas", rows.size(), [&](size_t at, TextBuffer& text) {
      const Time last = at == 0 ? profile_.first_sample_time : samples.time[rows[at - 1]];
      put_millis(text, samples.time[rows[at]] - last);
    });
    if (is_weighted_) {
      column("weight", rows.size(), [&](size_t at, TextBuffer& text) {
        const uint64_t period = samples.period[rows[at]];
        weighs_time ? put_millis(text, period) : text.fixed(period / mean, 6);
      });
    } else {
      json_.field("weight", nullptr);
    }
    json_.end_object();
  }

  // The strings are the functions' names, then the modules'.
  void write_code(const ThreadCode& code) {
    const size_t count = code.functions.size();
    const auto function = [&](size_t at) -> const Function& {
      return profile_.functions[code.functions[at]];
    };
    const auto own_number = [](size_t at, TextBuffer& text) { text.decimal(at); };
    begin_table("frameTable", count);
    column("func", count, own_number);
    column("category", count, [&](size_t at, TextBuffer& text) {
      text.decimal(category_of(profile_.modules[function(at).module]));
    });
    column("inlineDepth", count, [&](size_t at, TextBuffer& text) {
      text.put(function(at).kind == FunctionKind::Inlined ? '1' : '0');
    });
    constant_columns({"address"}, count, "-1");
    constant_columns({"subcategory", "innerWindowID"}, count, "0");
    constant_columns({"nativeSymbol", "line", "column"}, count, "null");
    json_.end_object();

    begin_table("funcTable", count);
    column("name", count, own_number);
    column("resource", count, [&](size_t at, TextBuffer& text) {
      text.decimal(code.resources.at(function(at).module));
    });
    constant_columns({"isJS", "relevantForJS"}, count, "false");
    constant_columns({"fileName", "lineNumber", "columnNumber"}, count, "null");
    json_.end_object();

    const size_t modules = code.modules.size();
    begin_table("resourceTable", modules);
    column("lib", modules,
           [&](size_t at, TextBuffer& text) { text.decimal(code.modules[at].value); });
    column("name", modules, [&](size_t at, TextBuffer& text) { text.decimal(count + at); });
    constant_columns({"host"}, modules, "null");
    constant_columns({"type"}, modules, std::to_string(kLibraryResource));
    json_.end_object();

    json_.key("stringArray").begin_array();
    for (size_t at = 0; at < count; ++at) json_.value(function(at).name);
    for (const ModuleId module : code.modules) json_.value(profile_.modules[module].name);
    json_.end_array();
  }

  const Source& source_;
  const Profile& profile_;
  Output& out_;
  JsonWriter json_;
  std::vector<ThreadRows> threads_;
  std::vector<uint32_t> numbers_;  // By function: its number in the thread at hand.
  bool is_weighted_ = false;
};

}  // namespace

void write_firefox(const Source& source, Output& out) { Writer(source, out).write(); }

}  // namespace hotline::exports
