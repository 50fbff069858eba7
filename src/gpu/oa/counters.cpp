#include "gpu/oa/counters.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/words.h"
#include "formula/postfix.h"

namespace hotline::gpu::oa {
namespace {

using formula::StepId;
using formula::Type;
using formula::Value;

constexpr int kMaxReferenceDepth = 100;

Value device_value(const Device& device, std::string_view name) {
  const std::optional<uint64_t> value = device.variable(name);
  return value ? Value::of_integer(*value) : Value();
}

std::vector<CounterDefinition> clock_definitions() {
  return {{"GpuTime", "GPU Time Elapsed", "", "ns", Type::Integer,
           "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"},
          {"GpuCoreClocks", "GPU Core Clocks", "", "cycles", Type::Integer, "GPU_CLOCK 0 READ"},
          {"AvgGpuCoreFrequency", "AVG GPU Core Frequency", "", "hz", Type::Integer,
           "$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV"}};
}

class Compiler {
 public:
  Compiler(formula::Program& program, const Device& device, const ReportLayout& layout,
           std::span<const CounterDefinition> definitions)
      : program_(program), device_(device), layout_(layout) {
    for (const CounterDefinition& definition : definitions)
      entries_[definition.symbol] = {&definition};
  }

  StepId raw(uint32_t index) {
    const StepId input = program_.input(index, Type::Integer);
    const int shift = index == kTimeIndex ? device_.platform.timestamp_shift() : 0;
    if (shift == 0) return input;
    return program_.apply(formula::Operation::ShiftRight, Type::Integer, input,
                          program_.constant(Value::of_integer(shift)));
  }

  StepId compile(const CounterDefinition& definition) {
    if (++depth_ > kMaxReferenceDepth)
      fail("the equation of {} refers to itself", definition.symbol);
    const StepId result =
        formula::compile_postfix(program_, definition.equation,
                                 {[&](std::string_view bank, uint32_t number) {
                                    const auto index = layout_.index_of(bank, number);
                                    return index ? raw(*index) : program_.constant({});
                                  },
                                  [&](std::string_view name) { return variable(name); }});
    --depth_;
    return program_.convert(result, definition.type);
  }

 private:
  struct Entry {
    const CounterDefinition* definition;
    StepId result = StepId::none();
  };

  StepId variable(std::string_view name) {
    const Value of_device = device_value(device_, name);
    const auto entry = entries_.find(name);
    if (of_device.is_known() || entry == entries_.end()) return program_.constant(of_device);
    if (!entry->second.result.valid()) entry->second.result = compile(*entry->second.definition);
    return entry->second.result;
  }

  formula::Program& program_;
  const Device& device_;
  const ReportLayout& layout_;
  std::map<std::string_view, Entry> entries_;
  int depth_ = 0;
};

bool needs_only_time(const formula::Program& program, StepId result) {
  return std::ranges::none_of(program.steps_for({&result, 1}), [&](StepId id) {
    const formula::Step& step = program.steps()[id];
    return step.kind == formula::Step::Kind::Input && step.input != kTimeIndex;
  });
}

}  // namespace

bool is_available(std::string_view availability, const Device& device) {
  if (trim(availability).empty()) return true;
  formula::Program program;
  const StepId result = formula::compile_postfix(
      program, availability,
      {[&](std::string_view, uint32_t) { return program.constant({}); },
       [&](std::string_view name) { return program.constant(device_value(device, name)); }});
  return program.is_never_known(result) || program.steps()[result].constant.is_true();
}

Counters::Counters(const Device& device, const ReportLayout& layout,
                   const std::optional<MetricSet>& set)
    : has_set_(set.has_value()) {
  const std::vector<CounterDefinition> definitions = set ? set->counters : clock_definitions();
  Compiler compiler(program_, device, layout, definitions);
  for (const CounterDefinition& definition : definitions) {
    if (!is_available(definition.availability, device)) continue;
    const StepId result = compiler.compile(definition);
    all_.push_back({definition.symbol, definition.name, definition.description, definition.unit,
                    result, needs_only_time(program_, result)});
  }
  std::ranges::stable_sort(all_, {}, &Counter::symbol);
  const std::vector<std::string> names = layout.raw_names();
  for (uint32_t index = 0; index < names.size(); ++index) {
    if (names[index].empty()) continue;
    const char* const unit = index == kTimeIndex ? "ticks" : index == kClockIndex ? "cycles" : "";
    raw_.push_back(
        {names[index], "Raw counter", "", unit, compiler.raw(index), index == kTimeIndex});
  }
  if (!set) all_.insert(all_.end(), raw_.begin(), raw_.end());
}

const Counter* Counters::find(std::string_view symbol) const {
  for (const std::vector<Counter>* counters : {&all_, &raw_}) {
    const auto found = std::ranges::find(*counters, symbol, &Counter::symbol);
    if (found != counters->end()) return &*found;
  }
  return nullptr;
}

std::vector<Counter> Counters::select(std::string_view list) const {
  std::vector<Counter> chosen;
  for (const std::string_view word : split_words(list, ",")) {
    if (word == "all" || word == "raw") {
      std::ranges::copy(word == "all" ? all_ : raw_, std::back_inserter(chosen));
    } else if (const Counter* const counter = find(word)) {
      chosen.push_back(*counter);
    } else if (!has_set_) {
      fail("the counter '{}' needs the metric definitions, which are missing: {}", word,
           kHowToGetDefinitions);
    } else {
      std::vector<std::string_view> symbols;
      symbols.reserve(all_.size());
      for (const Counter& known : all_) symbols.push_back(known.symbol);
      fail_usage("unknown counter '{}'{}", word, suggest_nearest(word, symbols));
    }
  }
  // A name is a key in JSON and a column in CSV.
  std::set<std::string> seen;
  std::erase_if(chosen,
                [&](const Counter& counter) { return !seen.insert(counter.symbol).second; });
  return chosen;
}

}  // namespace hotline::gpu::oa
