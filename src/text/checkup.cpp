#include "text/checkup.h"

#include <algorithm>
#include <optional>

#include "base/json_writer.h"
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

}  // namespace

void write_checks(std::span<const capture::Check> checks, TextBuffer& out) {
  for (const capture::Check& check : checks) {
    const Advice advice = split_advice(check.detail);
    out.format("{:<19}{:<5}{}\n", check.name, check.is_available ? "yes" : "no",
               printable(advice.detail));
    if (advice.fix) out.format("{:<24}fix: {}\n", "", printable(*advice.fix));
  }
}

void write_checks_json(std::span<const capture::Check> checks, TextBuffer& out) {
  JsonWriter json(out);
  json.begin_object();
  json.key("checks").begin_array();
  for (const capture::Check& check : checks) {
    const Advice advice = split_advice(check.detail);
    json.begin_object();
    json.field("name", check.name);
    json.field("available", check.is_available);
    json.field("detail", advice.detail);
    json.field("fix", advice.fix);
    json.end_object();
  }
  json.end_array();
  json.end_object();
  out.put('\n');
}

void write_checks_csv(std::span<const capture::Check> checks, TextBuffer& out) {
  out.put("name,available,detail,fix\n");
  for (const capture::Check& check : checks) {
    const Advice advice = split_advice(check.detail);
    out.format("{},{},", check.name, check.is_available);
    put_csv(out, advice.detail);
    out.put(',');
    put_csv(out, advice.fix);
    out.put('\n');
  }
}

}  // namespace hotline::text
