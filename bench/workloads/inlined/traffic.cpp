#include <algorithm>
#include <set>
#include <unordered_map>

#include "steps.h"

Traffic sum_traffic(const std::vector<Request>& requests) {
  Traffic traffic;
  for (const Request& request : requests) traffic[request.host][request.path] += request.bytes;
  return traffic;
}

std::size_t count_shared_paths(const Traffic& traffic) {
  std::unordered_map<std::string, std::set<std::string>> visitors;
  for (const auto& [host, paths] : traffic) {
    for (const auto& [path, bytes] : paths) visitors[path].insert(host);
  }
  return std::ranges::count_if(visitors, [](const auto& path) { return path.second.size() > 1; });
}
