// The text of `script`: every selected sample in order of time, in perf's layout.
#pragma once

#include "analysis/filter.h"
#include "base/output.h"
#include "base/progress.h"
#include "text/script/fields.h"
#include "tracepoints/field_printer.h"

namespace hotline::text {

struct ScriptOptions {
  Table<EventId, FieldSet> fields;
  bool nanoseconds = false;
  bool shows_stacks = true;
  bool inlines = true;
  size_t max_stack = SIZE_MAX;
  bool shows_mappings = false;
  bool shows_tasks = false;
  bool shows_switches = false;
  tracepoints::KernelLookUp kernel_functions;
};

// The profile must have been loaded with run-time addresses, and with all that the fields show.
void write_script(const analysis::Selection& selection, const ScriptOptions& options, Output& out,
                  Progress& progress);

}  // namespace hotline::text
