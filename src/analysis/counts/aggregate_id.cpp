#include "analysis/counts/aggregate_id.h"

#include <fmt/core.h>

#include <utility>

namespace hotline::analysis {
namespace {

int32_t last_cache_level(const CpuPlace& place) {
  int32_t level = kCacheLevels;
  while (level > 0 && !place.caches[level - 1]) --level;
  return level;
}

std::string shown(std::optional<int32_t> id) { return id ? std::to_string(*id) : "?"; }

}  // namespace

AggregateId aggregate_of_cpu(Aggregation aggregation, std::span<const CpuPlace> places,
                             int64_t cpu) {
  using enum AggregationMode;
  const CpuPlace place = cpu >= 0 && std::cmp_less(cpu, places.size()) ? places[cpu] : CpuPlace();
  const AggregationMode mode = aggregation.mode;
  AggregateId id{.mode = mode};
  if (mode == Cpu && cpu >= 0) id.cpu = cpu;
  if (mode == Node) id.node = place.node;
  if (!needs_topology(mode) || mode == Node) return id;
  id.socket = place.socket;
  // A socket that is not divided is one die.
  if (mode != Socket && (place.socket || place.die)) id.die = place.die.value_or(0);
  if (mode == Cluster) id.cluster = place.cluster;
  if (mode == Core) id.core = place.core;
  const int32_t level =
      aggregation.cache_level > 0 ? aggregation.cache_level : last_cache_level(place);
  if (mode == Cache && level > 0) {
    id.cache_level = level;
    id.cache = place.caches[level - 1];
  }
  return id;
}

std::string label_of(const AggregateId& id) {
  using enum AggregationMode;
  std::string die = fmt::format("S{}-D{}", shown(id.socket), shown(id.die));
  switch (id.mode) {
    case Socket:
      return "S" + shown(id.socket);
    case Die:
      return die;
    case Cluster:
      return fmt::format("{}-CLS{}", die, shown(id.cluster));
    case Cache:
      return fmt::format("{}-L{}-ID{}", die, shown(id.cache_level), shown(id.cache));
    case Core:
      return fmt::format("{}-C{}", die, shown(id.core));
    case Node:
      return "N" + shown(id.node);
    case Cpu:
      return "CPU" + shown(id.cpu);
    case Global:
    case Thread:
      break;
  }
  return "";
}

}  // namespace hotline::analysis
