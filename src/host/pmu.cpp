#include "host/pmu.h"

#include <strings.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"

namespace hotline::host {
namespace {

constexpr std::string_view kDevices = "/sys/bus/event_source/devices";

__u64* config_field(perf_event_attr& attr, std::string_view name) {
  if (name == "config") return &attr.config;
  if (name == "config1") return &attr.config1;
  return name == "config2" ? &attr.config2 : nullptr;
}

bool describes_an_alias(std::string_view file) {
  return file.ends_with(".unit") || file.ends_with(".scale") || file.ends_with(".per-pkg") ||
         file.ends_with(".snapshot");
}

}  // namespace

std::vector<std::string> Pmu::names(const System& system) { return system.list(kDevices); }

std::optional<Pmu> Pmu::find(const System& system, std::string_view name) {
  Pmu pmu(system, name);
  const auto type = system.number(pmu.file("type"));
  if (!type) return std::nullopt;
  pmu.type_ = static_cast<uint32_t>(*type);
  pmu.cpus_ = system.cpu_list(pmu.file("cpus"));
  pmu.is_core_ = pmu.cpus_ || name == "cpu" || name == "cpum_cf";
  if (!pmu.is_core_) pmu.cpus_ = system.cpu_list(pmu.file("cpumask"));
  return pmu;
}

std::vector<Pmu> Pmu::cores(const System& system) {
  if (auto only = find(system, "cpu")) return {std::move(*only)};
  std::vector<Pmu> found;
  for (const std::string& name : names(system)) {
    if (name != "cpum_cf" && !system.exists(fmt::format("{}/{}/cpus", kDevices, name))) continue;
    auto pmu = find(system, name);
    // A kind of core whose CPUs are all offline counts nothing.
    if (!pmu || (pmu->cpus_ && pmu->cpus_->empty())) continue;
    found.insert(name == "cpu_core" ? found.begin() : found.end(), std::move(*pmu));
  }
  return found;
}

std::string Pmu::file(std::string_view relative) const {
  return fmt::format("{}/{}/{}", kDevices, name_, relative);
}

std::vector<std::string> Pmu::alias_names() const {
  std::vector<std::string> files = system_.list(file("events"));
  std::erase_if(files, describes_an_alias);
  return files;
}

std::optional<PmuAlias> Pmu::alias(std::string_view name) const {
  const std::string wanted(name);
  for (const std::string& known : alias_names()) {
    if (::strcasecmp(known.c_str(), wanted.c_str()) != 0) continue;
    const std::string path = file("events/" + known);
    return PmuAlias{
        .terms = system_.text(path).value_or(""),
        .unit = system_.text(path + ".unit").value_or(""),
        .scale = parse_number<double>(system_.text(path + ".scale").value_or("")).value_or(1),
        .per_package = system_.exists(path + ".per-pkg"),
        .snapshot = system_.exists(path + ".snapshot"),
    };
  }
  return std::nullopt;
}

std::vector<std::string> Pmu::term_names() const { return system_.list(file("format")); }

std::optional<std::string> Pmu::capability(std::string_view name) const {
  return system_.text(file(fmt::format("caps/{}", name)));
}

bool Pmu::set_term(perf_event_attr& attr, std::string_view term, uint64_t value) const {
  if (set_config(attr, term, value)) return true;
  // "config:0-7,32-35": the value's bits, lowest first, go to these places.
  const auto format = system_.text(file(fmt::format("format/{}", term)));
  if (!format) return false;
  const size_t colon = format->find(':');
  __u64* const field = config_field(attr, format->substr(0, colon));
  if (field == nullptr)
    fail("{}'s term '{}' is in {}, which hotline cannot set", name_, term, *format);
  const std::vector<uint32_t> bits = parse_cpu_list(format->substr(colon + 1));
  uint64_t rest = value;
  for (const uint32_t bit : bits) {
    if (bit >= 64) fail("{}'s term '{}' has the impossible format {}", name_, term, *format);
    *field = (*field & ~(uint64_t{1} << bit)) | (rest & 1) << bit;
    rest >>= 1;
  }
  if (rest != 0) {
    fail_usage("{}={:#x} is too large: {} gives it {} bits", term, value, name_, bits.size());
  }
  return true;
}

void Pmu::apply(perf_event_attr& attr, const PmuAlias& alias) const {
  attr.type = type_;
  for (const std::string_view term : split_words(alias.terms, ",")) {
    const size_t equals = term.find('=');
    const std::string_view name = term.substr(0, equals);
    const std::string_view text = equals == std::string_view::npos ? "1" : term.substr(equals + 1);
    if (text == "?" || name == "period") continue;
    const auto value = parse_term_value(text);
    if (!value || !set_term(attr, name, *value)) fail("{} has no term '{}'", name_, term);
  }
}

bool set_config(perf_event_attr& attr, std::string_view name, uint64_t value) {
  __u64* const field = config_field(attr, name);
  if (field != nullptr) *field = value;
  return field != nullptr;
}

std::optional<uint64_t> parse_term_value(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  return is_hex ? parse_number<uint64_t>(text.substr(2), 16) : parse_number<uint64_t>(text);
}

}  // namespace hotline::host
