// Makes annotations. Construction passes over the samples and branch records once; after that each
// function costs only its own size, and parallel loops may call annotate(). The profile needs no
// stacks, inlines or source lines. Load it with branches to get IPC and cycles.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/annotation/annotation.h"
#include "analysis/annotation/source_files.h"
#include "analysis/event_sets.h"
#include "analysis/filter.h"
#include "disasm/disassembler.h"
#include "symbols/binaries.h"

namespace hotline::analysis {

struct AnnotationOptions {
  disasm::Syntax syntax = disasm::Syntax::Att;
  bool source_lines = true;  // Files, lines and inline chains.
  bool source_text = true;   // The text of those lines.
  SourceSearch source_search;
  // The only functions that annotate() will be given, which saves time; empty for any.
  std::vector<FunctionId> only;
};

class Annotator {
 public:
  // Borrows the selection and the binaries. Each of `events` becomes an AnnotatedEvent. The branch
  // records of all selected samples count, whatever their event.
  Annotator(const Selection& selection, std::vector<EventSet> events, symbols::Binaries& binaries,
            AnnotationOptions options = {});
  Annotator(const Annotator&) = delete;
  Annotator& operator=(const Annotator&) = delete;
  ~Annotator();

  // The functions that have samples or took branches: by the first event, then by the next.
  std::span<const FunctionId> hottest() const;
  // The function's largest share of any event's period in the profile, from 0 to 100.
  double share_of(FunctionId function) const;

  // What its Annotation::problem will be.
  std::string problem_of(FunctionId function) const;

  Annotation annotate(FunctionId function) const;
  // Faster than one by one, since debug information is read a whole unit at a time.
  std::vector<Annotation> annotate(std::span<const FunctionId> functions) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hotline::analysis
