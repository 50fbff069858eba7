// Which parts of a Profile a command needs. What is not asked for is not decoded.
#pragma once

#include <string_view>

namespace hotline::ingest {

struct LoadOptions {
  bool names = true;  // Without them, no location has a function.
  bool stacks = false;
  bool inlines = false;       // Inline chains in Profile::source_frames.
  bool source_lines = false;  // Files and lines there too; implies inlines.
  bool branches = false;
  bool data_addresses = false;
  bool memory_accesses = false;
  bool raw_fields = false;
  bool runtime_addresses = false;  // Location::load_bias.
  bool task_events = false;
  // The one function whose code will be shown. Knowing it can save reading the kernel's symbols.
  std::string_view sought_code;
};

}  // namespace hotline::ingest
