#include <regex>

#include "steps.h"

std::vector<Request> parse_log(const std::vector<std::string>& lines) {
  const std::regex pattern(R"((\w+) (?:GET|POST) ([a-z/0-9]+) (\d+))");
  std::vector<Request> requests;
  for (const std::string& line : lines) {
    if (std::smatch match; std::regex_match(line, match, pattern))
      requests.push_back({match[1], match[2], std::stoi(match[3])});
  }
  return requests;
}
