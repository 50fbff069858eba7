#include "gpu/live/fdinfo.h"

#include <algorithm>

#include "base/words.h"

namespace hotline::gpu::live {
namespace {

// In bytes, hertz or nanoseconds.
std::optional<uint64_t> parse_amount(std::string_view text) {
  constexpr std::pair<std::string_view, uint64_t> kUnits[] = {
      {"", 1},           {"ns", 1},        {"Hz", 1},       {"KHz", 1000},    {"kHz", 1000},
      {"MHz", 1000'000}, {"KiB", 1 << 10}, {"kB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_number<uint64_t>(text.substr(0, digits));
  for (const auto& [unit, factor] : kUnits) {
    if (number && trim(text.substr(digits)) == unit) return *number * factor;
  }
  return std::nullopt;
}

// Names hold hyphens, so longer prefixes are tried first.
void read_amount(std::string_view key, uint64_t amount, ClientUse& client) {
  std::string name;
  const auto is = [&](std::string_view prefix) {
    if (key.starts_with(prefix)) name = key.substr(prefix.size());
    return !name.empty();
  };
  if (key == "client-id") {
    client.id = amount;
  } else if (is("engine-capacity-")) {
    client.engines[name].capacity = std::max<uint64_t>(amount, 1);
  } else if (is("engine-")) {
    client.engines[name].busy_nanos = amount;
  } else if (is("cycles-")) {
    client.engines[name].busy_cycles = amount;
  } else if (is("total-cycles-")) {
    client.engines[name].total_cycles = amount;
  } else if (is("maxfreq-")) {
    client.engines[name].max_hz = amount;
  } else if (is("curfreq-")) {
    client.engines[name].current_hz = amount;
  } else if (is("total-")) {
    client.regions[name].total_bytes = amount;
  } else if (is("resident-") || is("memory-")) {  // amdgpu gives the same figure under both.
    client.regions[name].resident_bytes = amount;
  }
}

}  // namespace

std::optional<ClientUse> parse_fdinfo(std::string_view text) {
  constexpr std::string_view kPrefix = "drm-";
  ClientUse client;
  for (const std::string_view line : split_words(text, "\n")) {
    const size_t colon = line.find(':');
    if (!line.starts_with(kPrefix) || colon == std::string_view::npos) continue;
    const std::string_view key = line.substr(kPrefix.size(), colon - kPrefix.size());
    const std::string_view value = trim(line.substr(colon + 1));
    if (key == "driver") {
      client.driver = value;
    } else if (key == "pdev") {
      client.pci_address = value;
    } else if (const auto amount = parse_amount(value)) {
      read_amount(key, *amount, client);
    }
  }
  if (client.driver.empty()) return std::nullopt;
  return client;
}

std::optional<double> busy_percent(const EngineUse& before, const EngineUse& after,
                                   uint64_t elapsed) {
  double available = 0;
  if (after.busy_nanos) {
    available = static_cast<double>(elapsed);
  } else if (after.busy_cycles && after.total_cycles) {
    if (before.total_cycles && after.total_cycles > before.total_cycles) {
      available = static_cast<double>(*after.total_cycles - *before.total_cycles);
    }
  } else if (after.busy_cycles && after.max_hz) {
    available = static_cast<double>(*after.max_hz) * static_cast<double>(elapsed) / 1e9;
  }
  if (available == 0) return std::nullopt;
  const auto work = static_cast<double>(after.work() - std::min(after.work(), before.work()));
  return 100 * work / available / static_cast<double>(after.capacity);
}

}  // namespace hotline::gpu::live
