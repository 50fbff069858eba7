// A log analyser made of standard templates, so that nearly every frame has inlined callers.
// Its files are also what the compilers compile in the recordings of compilers.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

struct Request {
  std::string host;
  std::string path;
  int bytes = 0;
};

using Traffic = std::map<std::string, std::map<std::string, long>>;

std::vector<std::string> invent_log(unsigned seed, int lines);
std::vector<Request> parse_log(const std::vector<std::string>& lines);
Traffic sum_traffic(const std::vector<Request>& requests);
std::size_t count_shared_paths(const Traffic& traffic);
std::string rank_requests(std::vector<Request> requests);
std::size_t summarize_columns(const std::vector<Request>& requests);
