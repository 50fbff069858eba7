#include <algorithm>
#include <cmath>
#include <map>

#include "base/words.h"
#include "binary/call_frames.h"
#include "binary/debug_info.h"
#include "events/event_parser.h"
#include "formula/batch.h"
#include "formula/metric.h"
#include "formula/postfix.h"
#include "fuzz/uses.h"
#include "gpu/live/fdinfo.h"
#include "symbols/jit/jit_history.h"
#include "unwind/expression.h"

namespace hotline::fuzz {
namespace {

using symbols::JitFunction;
using symbols::JitHistory;

// The index must agree with a search of the whole list.
void look_up_functions(const std::vector<JitFunction>& functions, JitHistory::Times times) {
  constexpr size_t kMostQuestions = 16;
  const JitHistory history(functions, times);
  for (const JitFunction& asked : functions | std::views::take(kMostQuestions)) {
    const RuntimeAddress address = asked.start + asked.size / 2;
    const JitFunction* const found = history.find(address, history.reuse_times().size());
    if (history.is_ambiguous()) continue;
    const auto last = std::find_if(functions.rbegin(), functions.rend(), [&](const auto& each) {
      return each.contains(address) && each.size <= UINT32_MAX &&
             each.start + each.size > each.start;
    });
    require(
        last == functions.rend() ? found == nullptr : found != nullptr && found->name == last->name,
        "an address has the latest function that covers it");
  }
}

void jit_dump(std::string_view input) {
  const symbols::JitDump dump = symbols::parse_jit_dump(as_bytes(input));
  look_up_functions(dump.functions, dump.has_monotonic_times ? JitHistory::Times::Known
                                                             : JitHistory::Times::Unusable);
}

void jit_map(std::string_view input) {
  look_up_functions(symbols::parse_perf_map(input), JitHistory::Times::Absent);
}

// Two looks at one client, with a NUL between them.
void fdinfo(std::string_view input) {
  const size_t cut = input.find('\0');
  const auto before = gpu::live::parse_fdinfo(input.substr(0, cut));
  const auto after = gpu::live::parse_fdinfo(input.substr(cut + 1));
  if (!before || !after) return;
  for (const auto& [name, engine] : after->engines) {
    const auto earlier = before->engines.find(name);
    if (earlier == before->engines.end()) continue;
    const double busy = gpu::live::busy_percent(earlier->second, engine, 1000).value_or(0);
    require(std::isfinite(busy) && busy >= 0, "a load is a number");
  }
}

void event_list(std::string_view input) {
  static events::EventParser parser{host::System("machine")};
  std::vector<events::EventSpec> events;
  parser.parse(input, events);
  for (const events::EventSpec& event : events) {
    require(event.leader.value_or(0) < events.size() && event.first_of_name < events.size(),
            "an event refers to others of its list");
  }
}

// Each line is a metric; the names "a", "b" and so on stand for the lines.
void metric(std::string_view input) {
  const std::vector<std::string_view> lines = split_words(input, "\n");
  const formula::MetricContext context{
      .literal = [](std::string_view name) { return static_cast<double>(name.size() % 3); },
      .has_event = [](std::string_view name) { return name.size() % 2 == 0; },
      .metric = [&](std::string_view name) -> std::optional<std::string> {
        const size_t line = name[0] - 'a';
        if (name.size() != 1 || line >= lines.size()) return std::nullopt;
        return std::string(lines[line]);
      }};
  const formula::Metric parsed("a", context);
  std::vector<std::optional<double>> values(parsed.inputs().size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::pow(-1e6, i % 5) - 1;
  require(std::isfinite(parsed.evaluate(values).value_or(0)), "a metric is finite or unknown");
}

// The quick evaluator must agree with the exact one.
void equation(std::string_view input) {
  constexpr int64_t kCounts[] = {0, 1, -1, 1000, int64_t{1} << 40, INT64_MAX, INT64_MIN};
  constexpr size_t kInputs = std::size(kCounts);
  formula::Program program;
  const auto counter = [&](std::string_view /*bank*/, uint32_t index) {
    return program.input(index % kInputs, formula::Type::Integer);
  };
  const auto unknown = [&](std::string_view /*name*/) { return program.constant({}); };
  const formula::StepId result = formula::compile_postfix(program, input, {counter, unknown});
  formula::Batch batch(program, {&result, 1}, kInputs);
  std::vector<formula::Value> counts;
  for (const int64_t count : kCounts) {
    batch.input(counts.size())[0] = count;
    counts.push_back(formula::Value::of_integer(count));
  }
  batch.evaluate(1);
  require(batch.value(result, 0) == program.evaluate(counts)[result], "the evaluators agree");
}

void dwarf_expression(std::string_view input) {
  constexpr uint64_t kStack = 1000;
  unwind::Registers registers;
  for (uint8_t number = 4; number <= 16; ++number) registers.set(number, kStack + number);
  const std::vector<uint64_t> stack = {11, kStack, UINT64_MAX, uint64_t{1} << 63};
  unwind::evaluate(as_bytes(input), input.size() % 2 == 0 ? std::optional(kStack) : std::nullopt,
                   unwind::x86_64_machine(), registers, {kStack, std::as_bytes(std::span(stack))});
}

// Unlike a command, this also reaches the relocated DWARF of a kernel module.
void elf(std::string_view input) {
  const Bytes bytes = as_bytes(input);
  const auto file = binary::ElfFile::of_memory({bytes.begin(), bytes.end()}, "input");
  const binary::Section* const code = file->section(".text");
  if (code == nullptr) return;
  std::vector<ElfAddress> addresses;
  const binary::CallFrames frames(*file);
  for (uint64_t offset = 0; offset < 128; offset += 16) {
    frames.row_at(addresses.emplace_back(code->address + offset));
  }
  require(binary::DebugInfo(*file, *file, nullptr).chains_at(addresses).size() == addresses.size(),
          "each address has a chain");
}

}  // namespace

void run_parser(std::string_view name, std::string_view input) {
  static const std::map<std::string_view, void (*)(std::string_view)> parsers = {
      {"jit_dump", jit_dump}, {"jit_map", jit_map},
      {"fdinfo", fdinfo},     {"event_list", event_list},
      {"metric", metric},     {"equation", equation},
      {"elf", elf},           {"dwarf_expression", dwarf_expression}};
  parsers.at(name)(input);
}

}  // namespace hotline::fuzz
