// What the fuzzer does with an input. Each use may throw an Error, as bad input should; any other
// exception, and any wrong result that it can tell, ends the program.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hotline::fuzz {

// Runs a command of hotline that reads the file `input`, and checks that its JSON is JSON.
void run_command(std::span<const std::string> words, std::string_view input);

// Calls a parser directly, which is many times quicker, or reaches what no command can.
void run_parser(std::string_view name, std::string_view input);

void require(bool holds, std::string_view claim);

}  // namespace hotline::fuzz
