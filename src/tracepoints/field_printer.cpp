// Nearly every conversion of a format shows a plain field, which we print ourselves, or flags and
// names with few distinct values, whose text the library is asked for once.
#include "tracepoints/field_printer.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <variant>

#include "base/words.h"
#include "tracepoints/print_format.h"

namespace hotline::tracepoints {
namespace {

using Kind = FieldLayout::Kind;

constexpr size_t kMostRemembered = 4096;

struct Place {
  size_t offset = 0;
  size_t size = 0;

  Bytes in(Bytes raw) const { return raw.subspan(offset, size); }
};

struct NumberStep {
  Place place;
  char letter = 'd';
  bool is_long = false;
  char fill = ' ';
  size_t width = 0;

  void put(Bytes raw, Library& /*library*/, TextBuffer& out) const {
    uint64_t value = 0;
    std::memcpy(&value, place.in(raw).data(), place.size);
    if (letter == 'p') {
      if (value == 0) return out.put("(nil)");
      out.put("0x");
      return out.hex(value);
    }
    if (!is_long) value = static_cast<uint32_t>(value);
    if (letter == 'x') return out.hex(value, width, fill);
    const int64_t with_sign = is_long ? static_cast<int64_t>(value) : static_cast<int32_t>(value);
    if (letter == 'u' || with_sign >= 0) return out.decimal(value, width, fill);
    fill == '0' ? out.format("{:0{}}", with_sign, width) : out.decimal(with_sign, width);
  }
};

struct StringStep {
  Place place;
  bool is_indirect = false;

  void put(Bytes raw, Library& /*library*/, TextBuffer& out) const {
    std::string_view text = as_text(place.in(raw));
    if (is_indirect) {
      const auto [offset, size] = load<std::array<uint16_t, 2>>(place.in(raw).data());
      text = size == 0 ? "" : as_text(raw).substr(std::min<size_t>(offset, raw.size()));
    }
    out.put(text.substr(0, text.find('\0')));
  }
};

struct LibraryStep {
  uint16_t format = 0;
  std::vector<Place> inputs;  // All that the text depends on; empty if that is not known.
  absl::flat_hash_map<std::string, std::string> texts;
  std::string key;

  void put(Bytes raw, Library& library, TextBuffer& out) {
    if (inputs.empty()) return out.put(library.print(format, raw));
    key.clear();
    for (const Place& input : inputs) key += as_text(input.in(raw));
    if (texts.size() == kMostRemembered) texts.clear();
    const auto [known, is_new] = texts.try_emplace(key);
    if (is_new) known->second = library.print(format, raw);
    out.put(known->second);
  }
};

struct Step {
  std::string_view lead;
  std::variant<NumberStep, StringStep, LibraryStep> conversion;
};

const FieldLayout* field_named(const ParsedFormat& format, std::string_view name) {
  const auto found = std::ranges::find(format.fields, name, &FieldLayout::name);
  return found == format.fields.end() ? nullptr : &*found;
}

std::optional<Place> place_of_number(const ParsedFormat& format, std::string_view argument) {
  const std::optional<FieldUse> use = plain_field_of(argument);
  const FieldLayout* const field = use ? field_named(format, use->name) : nullptr;
  if (field == nullptr || field->kind != (use->index ? Kind::Array : Kind::Number)) return {};
  const size_t size = use->index ? field->element_size : field->size;
  const size_t index = use->index.value_or(0);
  if (!std::has_single_bit(size) || size > sizeof(uint64_t) || index >= field->size / size)
    return {};
  return Place{field->offset + index * size, size};
}

std::optional<NumberStep> number_step(const ParsedFormat& format, const Clause& clause) {
  const std::optional<Place> place = place_of_number(format, clause.argument);
  if (!place) return std::nullopt;
  NumberStep step{*place, clause.conversion.back()};
  if (clause.conversion == "%p") return step;
  const std::string_view middle = clause.conversion.substr(1, clause.conversion.size() - 2);
  const std::string_view width = middle.substr(0, middle.find_first_not_of("0123456789"));
  const std::string_view length = middle.substr(width.size());
  step.is_long = length == "l" || length == "ll" || length == "L" || length == "z";
  step.fill = width.starts_with('0') ? '0' : ' ';
  step.width = parse_number<size_t>(width).value_or(0);
  const bool is_usual = std::string_view("dux").find(step.letter) != std::string_view::npos &&
                        width.size() <= 3 && (length.empty() || step.is_long);
  return is_usual ? std::optional(step) : std::nullopt;
}

std::optional<StringStep> string_step(const ParsedFormat& format, const Clause& clause) {
  if (clause.conversion != "%s") return std::nullopt;
  const std::optional<FieldUse> use = plain_field_of(clause.argument);
  const bool is_direct = use && !use->index && !clause.argument.starts_with('(');
  const FieldLayout* const field =
      field_named(format, is_direct ? use->name : string_field_of(clause.argument).value_or(""));
  if (field == nullptr || field->kind != (is_direct ? Kind::Characters : Kind::StringPlace) ||
      field->size == 0) {
    return std::nullopt;
  }
  return StringStep{{field->offset, field->size}, !is_direct};
}

std::vector<Place> inputs_of(const ParsedFormat& format, const Clause& clause) {
  const auto names = fields_read_by(clause.argument);
  if (!names) return {};
  std::vector<Place> inputs;
  for (const std::string_view name : *names) {
    const FieldLayout* const field = field_named(format, name);
    // An array without a size runs to the end of the record.
    if (field == nullptr || field->kind > Kind::Characters || field->size == 0) return {};
    inputs.push_back({field->offset, field->size});
  }
  return inputs;
}

std::optional<std::vector<Step>> steps_of(const PrintFormat& parts, std::string_view system,
                                          const ParsedFormat& whole, Library& library) {
  std::vector<Step> steps;
  for (const Clause& clause : parts.clauses) {
    Step& step = steps.emplace_back();
    step.lead = clause.lead;
    if (const auto number = number_step(whole, clause)) {
      step.conversion = *number;
    } else if (const auto string = string_step(whole, clause)) {
      step.conversion = *string;
    } else {
      const auto part = library.parse(system, fmt::format("{}print fmt: \"{}\", {}\n", parts.fields,
                                                          clause.conversion, clause.argument));
      if (!part || !part->is_understood) return std::nullopt;
      step.conversion = LibraryStep{part->number, inputs_of(whole, clause)};
    }
  }
  return steps;
}

}  // namespace

struct FieldPrinter::Plan {
  ParsedFormat whole;
  std::optional<std::vector<Step>> steps;  // Without them, the library prints the whole.
  std::string_view ending;
  size_t fixed_size = 0;
};

FieldPrinter::FieldPrinter(const Formats& formats, KernelLookUp look_up)
    : formats_(formats), library_(formats, std::move(look_up)) {}

FieldPrinter::~FieldPrinter() = default;

FieldPrinter::Plan* FieldPrinter::plan_of(uint64_t id) {
  const auto [known, is_new] = plans_.try_emplace(id);
  const auto format = is_new ? formats_.by_id.find(id) : formats_.by_id.end();
  if (format == formats_.by_id.end()) return known->second.get();
  const auto [system, description] = format->second;
  std::optional<ParsedFormat> whole = library_.parse(system, description);
  if (!whole) return nullptr;

  known->second = std::make_unique<Plan>(Plan{std::move(*whole)});
  Plan& plan = *known->second;
  for (const FieldLayout& field : plan.whole.fields) {
    plan.fixed_size = std::max(plan.fixed_size, field.offset + field.size);
  }
  // The library knows more of ftrace's own events than their formats say.
  const bool is_usual = plan.whole.is_understood && system != "ftrace" && formats_.long_size == 8;
  if (const auto parts = is_usual ? split_print_format(description) : std::nullopt) {
    plan.steps = steps_of(*parts, system, plan.whole, library_);
    plan.ending = parts->ending;
  }
  return &plan;
}

std::string_view FieldPrinter::print(uint64_t id, Bytes raw) {
  Plan* const plan = plan_of(id);
  if (plan == nullptr) return "[the recording lacks this tracepoint's format]";
  if (!plan->steps || raw.size() < plan->fixed_size) return library_.print(plan->whole.number, raw);
  text_.clear();
  for (Step& step : *plan->steps) {
    text_.put(step.lead);
    std::visit([&](auto& conversion) { conversion.put(raw, library_, text_); }, step.conversion);
  }
  text_.put(plan->ending);
  return text_.view();
}

std::vector<std::string> FieldPrinter::field_names(uint64_t id) {
  std::vector<std::string> names;
  if (const Plan* const plan = plan_of(id)) {
    for (const FieldLayout& field : plan->whole.fields) names.push_back(field.name);
  }
  return names;
}

}  // namespace hotline::tracepoints
