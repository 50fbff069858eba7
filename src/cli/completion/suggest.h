// What may stand at the cursor of a command line. The option tables and the real parser decide, so
// the shells' scripts know no command or option. No option's action is run.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_buffer.h"

namespace hotline::cli {

struct Suggestions {
  struct Word {
    std::string text;
    std::string description;
  };

  // "words", or what the shell can list better: "files", "folders", "pids" or "workload".
  std::string_view kind = "words";
  // The start of the typed word, such as "--sort=comm,", which comes before each suggestion. For a
  // workload it is instead the number of words before the workload's first.
  std::string lead;
  std::vector<Word> words;
};

// `words` follow "hotline". The last is the one being typed, and may be empty.
Suggestions suggest(std::span<const std::string> words);

// For the scripts: "KIND<tab>LEAD", then a line "TEXT<tab>DESCRIPTION" for each word.
void write_suggestions(const Suggestions& suggestions, TextBuffer& out);

}  // namespace hotline::cli
