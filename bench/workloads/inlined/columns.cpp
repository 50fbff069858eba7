// One algorithm for many types: a large unit, with the samples spread over much distinct code.

#include <algorithm>
#include <deque>
#include <list>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <variant>

#include "steps.h"

namespace {

template <int kColumn>
struct Cell {
  std::tuple<int, std::variant<int, std::string>> value;
  bool operator<(const Cell& other) const { return value < other.value; }
  bool operator==(const Cell& other) const = default;
};

template <int kColumn>
std::size_t summarize_column(const std::vector<Request>& requests) {
  std::deque<Cell<kColumn>> cells;
  for (std::size_t i = kColumn; i < requests.size(); i += 4) {
    const Request& request = requests[i];
    if (request.bytes % 3 != 0)
      cells.push_back({{request.bytes % (kColumn + 2), request.bytes}});
    else
      cells.push_back({{request.bytes % (kColumn + 2), request.host}});
  }
  std::map<Cell<kColumn>, int> counts;
  std::unordered_map<int, std::list<Cell<kColumn>>> groups;
  for (const auto& cell : cells) {
    ++counts[cell];
    groups[std::get<0>(cell.value)].push_back(cell);
  }
  for (auto& [key, group] : groups) group.sort();
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return std::accumulate(cells.begin(), cells.end(), groups.size(),
                         [&](std::size_t sum, const auto& cell) { return sum + counts.at(cell); });
}

}  // namespace

std::size_t summarize_columns(const std::vector<Request>& requests) {
  return [&]<int... kColumns>(std::integer_sequence<int, kColumns...>) {
    return (summarize_column<kColumns>(requests) + ...);
  }(std::make_integer_sequence<int, 12>());
}
