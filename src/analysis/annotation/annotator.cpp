#include "analysis/annotation/annotator.h"

#include "analysis/annotation/listing.h"
#include "analysis/annotation/summaries.h"
#include "analysis/branches/flows.h"

namespace hotline::analysis {
namespace {

struct SampledPlace {
  FileOffset offset{};
  uint32_t event = 0;  // Among the annotator's.
  Weight weight;
};

struct FunctionSamples {
  std::vector<SampledPlace> places;
  std::vector<uint64_t> periods;  // For each event; empty without samples.
};

Table<FunctionId, FunctionSamples> weigh_places(const Selection& selection,
                                                std::span<const EventSet> events) {
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  // Columns cost nothing where they are not written.
  std::vector<Column<Weight>> weights(events.size());
  Table<EventId, Weight*> weights_of(profile.events.size());
  for (size_t event = 0; event < events.size(); ++event) {
    weights[event].resize(profile.locations.size());
    for (const EventId member : events[event].events) weights_of[member] = weights[event].data();
  }
  for (size_t row = 0; row < samples.size(); ++row) {
    Weight* const by_location = weights_of[samples.event[row]];
    if (by_location == nullptr || !selection.contains(row)) continue;
    by_location[samples.location[row].value] += selection.weight_of(row);
  }

  Table<FunctionId, FunctionSamples> functions(profile.functions.size());
  for (uint32_t event = 0; event < events.size(); ++event) {
    for (const LocationId id : profile.locations.ids()) {
      const Weight& weight = weights[event][id.value];
      if (weight.samples == 0) continue;
      FunctionSamples& function = functions[profile.locations[id].function];
      function.places.push_back({profile.locations[id].offset, event, weight});
      function.periods.resize(events.size());
      function.periods[event] += weight.period;
    }
  }
  return functions;
}

}  // namespace

struct Annotator::State {
  State(const Selection& selection, std::vector<EventSet> sets, symbols::Binaries& binaries,
        AnnotationOptions chosen)
      : profile(selection.profile()),
        events(std::move(sets)),
        options(std::move(chosen)),
        machine_code(profile, binaries, options.syntax),
        lister(profile, machine_code, options.source_search),
        samples(weigh_places(selection, events)),
        flows(measure_flows(selection, machine_code, {options.only, true})) {
    for (const FunctionId id : profile.functions.ids()) {
      const bool took_branches = !flows.empty() && !flows[id].sites.empty();
      if (!samples[id].places.empty() || took_branches) hottest.push_back(id);
    }
    std::ranges::stable_sort(hottest, [this](FunctionId a, FunctionId b) {
      return samples[a].periods > samples[b].periods;
    });
  }

  void add_events(const FunctionBytes& bytes, Annotation& annotation) const {
    for (const EventSet& set : events) {
      annotation.events.push_back({.name = set.name, .in_profile = set.weight});
      annotation.events.back().instructions.resize(annotation.instructions.size());
    }
    for (const SampledPlace& place : samples[annotation.function].places) {
      AnnotatedEvent& event = annotation.events[place.event];
      event.in_function += place.weight;
      const auto index = disasm::index_at(annotation.instructions, bytes.address_of(place.offset));
      if (index) event.instructions[*index] += place.weight;
    }
  }

  void add_summaries(Annotation& annotation) const {
    add_hot_lines(annotation);
    annotation.branches = branch_detail(profile);
    if (annotation.branches == BranchDetail::None) return add_loops({}, annotation);
    add_flow(flows[annotation.function], annotation);
    add_loops(flows[annotation.function].loops, annotation);
  }

  const Profile& profile;
  std::vector<EventSet> events;
  AnnotationOptions options;
  MachineCode machine_code;
  Lister lister;
  Table<FunctionId, FunctionSamples> samples;
  Table<FunctionId, FunctionFlow> flows;
  std::vector<FunctionId> hottest;
};

Annotator::Annotator(const Selection& selection, std::vector<EventSet> events,
                     symbols::Binaries& binaries, AnnotationOptions options)
    : state_(std::make_unique<State>(selection, std::move(events), binaries, std::move(options))) {}

Annotator::~Annotator() = default;

std::span<const FunctionId> Annotator::hottest() const { return state_->hottest; }

double Annotator::share_of(FunctionId function) const {
  const std::vector<uint64_t>& periods = state_->samples[function].periods;
  double most = 0;
  for (size_t event = 0; event < periods.size(); ++event) {
    most = std::max(most, percent(periods[event], state_->events[event].weight.period));
  }
  return most;
}

std::string Annotator::problem_of(FunctionId function) const {
  return state_->machine_code.read(function).problem;
}

Annotation Annotator::annotate(FunctionId function) const {
  return std::move(annotate(std::span(&function, 1)).front());
}

std::vector<Annotation> Annotator::annotate(std::span<const FunctionId> functions) const {
  State& state = *state_;
  std::vector<FunctionBytes> code;
  std::vector<Annotation> annotations;
  for (const FunctionId function : functions) {
    const FunctionBytes& bytes = code.emplace_back(state.machine_code.read(function));
    Annotation& annotation = annotations.emplace_back(Annotation{function, bytes.problem});
    if (bytes.problem.empty()) state.lister.add_instructions(bytes, annotation);
    state.add_events(bytes, annotation);
  }
  if (state.options.source_lines) {
    state.lister.add_sources(code, state.options.source_text, annotations);
  }
  for (Annotation& annotation : annotations) {
    if (annotation.problem.empty()) state.add_summaries(annotation);
  }
  return annotations;
}

}  // namespace hotline::analysis
