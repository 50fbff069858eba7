#include <algorithm>
#include <deque>
#include <queue>
#include <ranges>
#include <sstream>
#include <tuple>

#include "steps.h"

std::string rank_requests(std::vector<Request> requests) {
  std::ranges::stable_sort(requests, {}, &Request::path);
  std::ranges::sort(requests, {}, [](const Request& r) { return std::tie(r.host, r.bytes); });
  using Entry = std::pair<int, std::string>;
  std::priority_queue<Entry, std::deque<Entry>> largest;
  auto is_large = [](const Request& request) { return request.bytes > 1000; };
  for (const Request& request : requests | std::views::filter(is_large))
    largest.emplace(request.bytes, request.path);
  std::ostringstream text;
  for (; !largest.empty(); largest.pop()) text << largest.top().first << largest.top().second;
  return text.str();
}
