#include "tracepoints/field_printer.h"

#include <algorithm>

#include "tracepoints/byte_text.h"
#include "tracepoints/clause_printer.h"

namespace hotline::tracepoints {
namespace {

// For a format that cannot be followed, in perf's form.
void put_plainly(const Field& field, Bytes raw, TextBuffer& out) {
  const Bytes bytes = field.in(raw);
  const auto has = [&](std::string_view word) {
    return field.type_name.find(word) != std::string_view::npos;
  };
  out.format(" {}=", field.name);
  if (field.kind != Field::Kind::Number) {
    const std::string_view text = as_text(bytes).substr(0, as_text(bytes).find('\0'));
    const bool is_text = (has("char") || has("u8") || has("s8")) &&
                         std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    if (is_text) return out.put(text);
    out.put("ARRAY[");
    put_hex(bytes, ", ", out);
    return out.put(']');
  }
  const std::optional<uint64_t> value = field.type.element(bytes, 0);
  if (!value) return out.put('?');
  if (has("*") || (has("long") && !field.type.is_signed)) return out.format("0x{:x}", *value);
  field.type.is_signed ? out.decimal(static_cast<int64_t>(*value)) : out.decimal(*value);
}

}  // namespace

struct FieldPrinter::Plan {
  std::vector<Field> fields;
  std::optional<PrintFormat> format;
};

FieldPrinter::FieldPrinter(const Formats& formats, KernelLookUp look_up)
    : formats_(formats),
      clauses_(std::make_unique<ClausePrinter>(formats.kernel_strings, std::move(look_up))) {}

FieldPrinter::~FieldPrinter() = default;

const FieldPrinter::Plan* FieldPrinter::plan_of(uint64_t id) {
  const auto [known, is_new] = plans_.try_emplace(id);
  const auto format = is_new ? formats_.by_id.find(id) : formats_.by_id.end();
  if (format == formats_.by_id.end()) return known->second.get();
  const uint8_t long_size = formats_.long_size == 4 ? 4 : 8;
  const std::string_view description = format->second.text;
  known->second = std::make_unique<Plan>(Plan{read_fields(description, long_size)});
  known->second->format = read_print_format(description, known->second->fields, long_size);
  return known->second.get();
}

std::string_view FieldPrinter::print(uint64_t id, Bytes raw) {
  const Plan* const plan = plan_of(id);
  if (plan == nullptr) return "[the recording lacks this tracepoint's format]";
  text_.clear();
  const auto put = [&](const Clause& clause) { return clauses_->put(clause, raw, text_); };
  if (plan->format && std::ranges::all_of(plan->format->clauses, put)) {
    text_.put(plan->format->ending);
    return text_.view();
  }
  text_.clear();
  text_.put("[FAILED TO PARSE]");
  for (const Field& field : plan->fields) {
    if (!field.is_common()) put_plainly(field, raw, text_);
  }
  return text_.view();
}

std::vector<std::string> FieldPrinter::field_names(uint64_t id) {
  std::vector<std::string> names;
  const Plan* const plan = plan_of(id);
  for (const Field& field : plan != nullptr ? std::span(plan->fields) : std::span<const Field>()) {
    if (!field.is_common()) names.emplace_back(field.name);
  }
  return names;
}

}  // namespace hotline::tracepoints
