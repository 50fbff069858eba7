#include <string>
#include <vector>

#include "cli/command.h"

int main(int argc, char** argv) {
  return hotline::cli::run_command_line(std::vector<std::string>(argv + 1, argv + argc));
}
