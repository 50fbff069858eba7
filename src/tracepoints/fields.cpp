#include "tracepoints/fields.h"

#include <algorithm>
#include <bit>

#include "base/words.h"

namespace hotline::tracepoints {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMaxFields = 1024;

bool is_integer_size(size_t size) { return std::has_single_bit(size) && size <= sizeof(uint64_t); }

Bytes slice(Bytes bytes, size_t offset, size_t size) {
  bytes = bytes.subspan(std::min(offset, bytes.size()));
  return bytes.first(std::min(size, bytes.size()));
}

// "u32", "__s16" or "uint8_t".
std::optional<IntegerType> of_fixed_width(std::string_view word) {
  if (word.starts_with("__")) word.remove_prefix(2);
  if (word.ends_with("_t")) word.remove_suffix(2);
  const size_t digits = std::min(word.find_first_of("1368"), word.size());
  const std::string_view family = word.substr(0, digits);
  const uint8_t bits = parse_number<uint8_t>(word.substr(digits)).value_or(0);
  const bool is_signed = family == "s" || family == "int";
  const bool is_unsigned = family == "u" || family == "uint" || family == "le" || family == "be";
  if (bits % 8 != 0 || !is_integer_size(bits / 8) || is_signed == is_unsigned) return std::nullopt;
  return IntegerType{static_cast<uint8_t>(bits / 8), is_signed};
}

std::optional<uint16_t> property(std::span<const std::string_view> parts, std::string_view label) {
  for (const std::string_view part : parts) {
    if (part.starts_with(label)) return parse_number<uint16_t>(trim(part.substr(label.size())));
  }
  return std::nullopt;
}

// "field:char comm[16];  offset:8;  size:16;  signed:0;"
std::optional<Field> read_field(std::string_view line, uint8_t long_size) {
  const std::vector<std::string_view> parts = split_words(line, ";");
  const auto offset = property(parts, "offset:");
  const auto size = property(parts, "size:");
  if (!offset || !size) return std::nullopt;
  std::string_view declared = trim(parts[0].substr(parts[0].find(':') + 1));
  const size_t bracket = declared.ends_with(']') ? declared.rfind('[') : kNowhere;
  const std::string_view count = bracket == kNowhere ? "" : declared.substr(bracket + 1);
  declared = trim(declared.substr(0, bracket));
  const size_t name = declared.find_last_of(" *]") + 1;
  Field field{declared.substr(name), trim(declared.substr(0, name)), Field::Kind::Array, *offset,
              *size};
  const bool is_signed = property(parts, "signed:") == 1;

  const std::string_view first_word = field.type_name.substr(0, field.type_name.find(' '));
  if (first_word == "__data_loc" || first_word == "__rel_loc") {
    field.kind = first_word == "__data_loc" ? Field::Kind::Dynamic : Field::Kind::Relative;
    field.type_name.remove_prefix(first_word.size());
    field.type_name = trim(field.type_name.substr(0, field.type_name.find('[')));
  } else if (bracket == kNowhere && is_integer_size(field.size)) {
    field.kind = Field::Kind::Number;
    field.type = {static_cast<uint8_t>(field.size), is_signed};
    return field;
  }
  field.type = IntegerType::named(field.type_name, long_size).value_or(IntegerType{1});
  const size_t elements = parse_number<size_t>(count.substr(0, count.size() - 1)).value_or(0);
  if (elements > 0 && is_integer_size(field.size / elements)) {
    field.type = {static_cast<uint8_t>(field.size / elements), is_signed};
  }
  return field;
}

}  // namespace

std::optional<IntegerType> IntegerType::named(std::string_view name, uint8_t long_size) {
  if (name.ends_with('*')) return IntegerType{long_size};
  std::optional<IntegerType> type;
  int longs = 0;
  bool is_unsigned = false;
  for (const std::string_view word : split_words(name, " ")) {
    if (word == "const" || word == "volatile") continue;
    if (word == "bool" || word == "_Bool") return IntegerType{1};
    if (word == "size_t" || word == "ssize_t") return IntegerType{long_size, word == "ssize_t"};
    if (const auto fixed = of_fixed_width(word)) return fixed;
    if (!type) type = {4};
    if (word == "char" || word == "short") {
      type->size = word == "char" ? 1 : 2;
    } else if (word == "long") {
      type->size = ++longs == 1 ? long_size : 8;
    } else if (word == "unsigned") {
      is_unsigned = true;
    } else if (word != "int" && word != "signed") {
      return std::nullopt;
    }
    type->is_signed = !is_unsigned;
  }
  return type;
}

Bytes Field::in(Bytes sample) const {
  const Bytes own = slice(sample, offset, size == 0 ? sample.size() : size);
  if (kind == Kind::Number || kind == Kind::Array) return own;
  const uint64_t place = IntegerType{4}.element(own, 0).value_or(0);
  return slice(sample, (place & 0xffff) + (kind == Kind::Relative ? offset + size : 0),
               place >> 16);
}

std::vector<Field> read_fields(std::string_view description, uint8_t long_size) {
  std::vector<Field> fields;
  for (const std::string_view line : split_words(description, "\n")) {
    if (!line.starts_with("field") || fields.size() == kMaxFields) continue;
    if (const auto field = read_field(line, long_size)) fields.push_back(*field);
  }
  return fields;
}

}  // namespace hotline::tracepoints
