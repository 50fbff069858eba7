#include "base/json_arrays.h"
#include "base/utf8.h"
#include "text/annotation/data.h"

namespace hotline::text {
namespace {

using analysis::Annotation;
using analysis::CycleCounts;
using analysis::Weight;

class AnnotationJson {
 public:
  AnnotationJson(TextBuffer& out, const Profile& profile, const Annotation& annotation,
                 const AnnotationStyle& style)
      : json_(out), profile_(profile), annotation_(annotation), style_(style) {}

  void put() {
    const Function& function = profile_.functions[annotation_.function];
    json_.begin_object();
    json_.field("name", function.name);
    json_.field("module", profile_.modules[function.module].path);
    put_address("address", annotation_.instructions.front().address);
    json_.field("size", function.size);
    if (!style_.inlined.empty()) {
      json_.field("inlined", style_.inlined);
      is_inlined_ = annotation_.inlined_from(style_.inlined);
    }
    put_weights({.is_global = true, .counts_samples = style_.share.counts_samples},
                [&](size_t event) { return annotation_.events[event].in_function; });
    write_values(json_, "event_names", annotation_.events, &analysis::AnnotatedEvent::name);
    put_pace(annotation_.pace);
    json_.field("coverage", annotation_.coverage);
    const bool has_paths = annotation_.branches == analysis::BranchDetail::Paths;
    json_.field("dropped_paths",
                has_paths ? std::optional(annotation_.dropped_paths) : std::nullopt);
    put_sources("newer_sources", &analysis::DoubtedSource::is_newer);
    put_sources("withheld_sources", &analysis::DoubtedSource::is_withheld);
    write_objects(json_, "instructions",
                  std::views::iota(size_t{0}, annotation_.instructions.size()),
                  [&](size_t index) { put_instruction(index); });
    write_objects(json_, "paths", annotation_.paths, [&](auto& path) { put_path(path); });
    write_objects(json_, "loops", annotation_.loops, [&](auto& loop) { put_loop(loop); });
    write_objects(json_, "sources", annotation_.sources, [&](auto& chain) { put_chain(chain); });
    json_.end_object();
  }

 private:
  void put_sources(std::string_view key, bool (analysis::DoubtedSource::*is_wanted)() const) {
    json_.key(key).begin_array();
    for (const analysis::DoubtedSource& source : annotation_.doubted_sources) {
      if ((source.*is_wanted)()) json_.value(source.file);
    }
    json_.end_array();
  }

  void put_address(std::string_view name, ElfAddress address) {
    scratch_.clear();
    scratch_.put("0x");
    scratch_.hex(address.value);
    json_.field(name, scratch_.view());
  }

  // The first event's figures, and with several events, a list of them all.
  void put_weights(analysis::ShareKind kind, auto weight_of) {
    const auto put_weight = [&](size_t event) {
      const Weight weight = weight_of(event);
      json_.field("samples", weight.samples);
      json_.field("period", weight.period);
      json_.field("percent", annotation_.events[event].share(weight, kind));
    };
    put_weight(0);
    const size_t events = annotation_.events.size();
    if (events > 1) write_objects(json_, "events", std::views::iota(size_t{0}, events), put_weight);
  }

  void put_pace(const analysis::Pace& pace) {
    json_.field("ipc", pace.ipc());
    if (pace.is_upper_bound) json_.field("ipc_is_upper_bound", true);
  }

  void put_cycle_range(const CycleCounts& cycles) {
    if (cycles.runs == 0) return;
    json_.field("min_cycles", cycles.least);
    json_.field("max_cycles", cycles.most);
    if (cycles.is_lower_bound()) json_.field("cycles_is_lower_bound", true);
  }

  void put_place(const analysis::SourceLevel& level) {
    json_.field("file", level.file.empty() ? std::nullopt : std::optional(level.file));
    json_.field("line", level.line == 0 ? std::nullopt : std::optional(level.line));
  }

  void put_source(std::optional<uint32_t> source) {
    if (!source) return;
    put_place(annotation_.sources[*source].front());
    json_.field("source", *source);
  }

  void put_instruction(size_t index) {
    const analysis::AnnotatedInstruction& instruction = annotation_.instructions[index];
    put_address("address", instruction.address);
    json_.field("size", instruction.size);
    json_.field("text", instruction.text);
    if (!is_inlined_.empty() && is_inlined_[index]) json_.field("inlined", true);
    put_weights(style_.share,
                [&](size_t event) { return annotation_.events[event].instructions[index]; });
    if (annotation_.flow.empty()) {
      json_.field("ipc", nullptr);
      json_.field("cycles", nullptr);
    } else {
      put_flow(annotation_.flow[index]);
    }
    if (instruction.target) put_address("target", *instruction.target);
    if (!instruction.callee_name.empty()) json_.field("target_name", instruction.callee_name);
    put_source(instruction.source);
  }

  void put_flow(const analysis::InstructionFlow& flow) {
    const analysis::TakenCounts& taken = flow.site.taken;
    put_pace(flow.pace);
    json_.field("cycles", taken.cycles.mean());
    put_cycle_range(taken.cycles);
    if (flow.executions != 0) json_.field("executions", flow.executions);
    if (taken.entries == 0 && !flow.taken_rate) return;
    json_.field("taken", taken.entries);
    json_.field("taken_rate", flow.taken_rate);
    json_.field("mispredicted_rate", taken.mispredicted_rate());
    write_objects(json_, "destinations", flow.site.destinations, [&](const auto& destination) {
      const Location& location = profile_.locations[destination.to];
      const Function& function = profile_.functions[location.function];
      json_.field("function", function.name);
      json_.field("offset", location.offset - function.start);
      json_.field("taken", destination.entries);
    });
  }

  void put_path(const analysis::CodePath& path) {
    put_address("start", path.start);
    put_address("end", path.end);
    json_.field("instructions", path.instructions);
    json_.field("runs", path.cycles.runs);
    json_.field("cycles", path.cycles.total);
    json_.field("mean_cycles", path.cycles.mean());
    put_cycle_range(path.cycles);
    put_pace(path.pace());
  }

  void put_loop(const analysis::AnnotatedLoop& loop) {
    put_address("head", annotation_.instructions[loop.head].address);
    put_address("start", annotation_.instructions[loop.body.front().first].address);
    put_address("end", annotation_.instructions[loop.body.back().last].address);
    json_.field("depth", loop.depth);
    put_weights(style_.share, [&](size_t event) { return loop.weights[event]; });
    json_.field("iterations_per_entry", loop.counts.iterations_per_entry());
    json_.field("cycles_per_iteration", loop.counts.cycles_per_iteration());
    if (loop.counts.is_lower_bound) json_.field("cycles_is_lower_bound", true);
    if (annotation_.branches == analysis::BranchDetail::Paths) {
      json_.field("iterations", loop.counts.iterations);
      json_.field("exits", loop.counts.exits);
      json_.field("timed_iterations", loop.counts.timed_iterations);
    }
    put_source(loop.source);
  }

  void put_chain(const analysis::SourceChain& chain) {
    write_objects(json_, "chain", chain, [&](const analysis::SourceLevel& level) {
      json_.field("function", level.function);
      put_place(level);
      if (!level.text.empty()) json_.field("text", cut_to(level.text, kLongestSourceLine));
    });
  }

  JsonWriter json_;
  const Profile& profile_;
  const Annotation& annotation_;
  const AnnotationStyle& style_;
  std::vector<bool> is_inlined_;  // Empty unless an inlined function was asked for.
  TextBuffer scratch_;
};

}  // namespace

void put_annotation_json(TextBuffer& out, const Profile& profile, const Annotation& annotation,
                         const AnnotationStyle& style) {
  AnnotationJson(out, profile, annotation, style).put();
}

}  // namespace hotline::text
