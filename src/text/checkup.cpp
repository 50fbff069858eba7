#include "text/checkup.h"

#include <algorithm>
#include <optional>

#include "base/json_arrays.h"
#include "text/csv.h"

namespace hotline::text {
namespace {

struct Advice {
  std::string_view detail;
  std::optional<std::string_view> fix;
};

// Advice ends as in "...; to allow it: sudo sysctl ...". Here the command stands alone.
Advice split_advice(std::string_view detail) {
  const size_t fix = detail.rfind(": ", detail.rfind(" sudo "));
  if (fix == std::string_view::npos || detail.find(" sudo ", fix) == std::string_view::npos)
    return {detail};
  return {detail.substr(0, std::min(fix, detail.rfind("; ", fix))), detail.substr(fix + 2)};
}

void write_text(std::span<const capture::Check> checks, TextBuffer& out) {
  for (const capture::Check& check : checks) {
    const Advice advice = split_advice(check.detail);
    out.format("{:<19}{:<5}{}\n", check.name, check.is_available ? "yes" : "no",
               printable(advice.detail));
    if (advice.fix) out.format("{:<24}fix: {}\n", "", printable(*advice.fix));
  }
}

auto fields_of(const capture::Check& check) {
  return [&check](auto field) {
    const Advice advice = split_advice(check.detail);
    field("name", std::string_view(check.name));
    field("available", check.is_available);
    field("detail", advice.detail);
    field("fix", advice.fix);
  };
}

void write_json(std::span<const capture::Check> checks, TextBuffer& out) {
  JsonWriter json(out);
  json.begin_object();
  write_objects(json, "checks", checks, [&](auto& check) { fields_of(check)(field_writer(json)); });
  json.end_object();
  out.put('\n');
}

}  // namespace

void write_checks(std::span<const capture::Check> checks, Format format, TextBuffer& out) {
  if (format == Format::Text) return write_text(checks, out);
  if (format == Format::Json) return write_json(checks, out);
  put_csv_names(out, fields_of({}));
  for (const capture::Check& check : checks) put_csv_values(out, fields_of(check));
}

}  // namespace hotline::text
