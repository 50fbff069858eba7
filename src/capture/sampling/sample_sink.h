// Where a Sampler's results go: a file, or a live view. All calls come from one thread, which is
// not the one that made the Sampler, and in order of time. An exception ends the sampling.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "capture/sampling/stacks/processes.h"
#include "notes/notes.h"
#include "perfdata/features.h"
#include "perfdata/sample.h"

namespace hotline::capture {

// The user's events in the user's order, and then waiting if that was asked for.
struct SampledEvents {
  std::vector<perfdata::Attribute> attributes;  // As the kernel has them.
  std::vector<notes::EventRole> roles;
  std::vector<perfdata::EventGroup> groups;
};

struct Sample {
  size_t event = 0;
  Privilege privilege = Privilege::User;
  perfdata::SampleHead head;  // A wait has its end as its time, and its length as its period.
  perfdata::SampleTail tail;
  // Its kernel and user stack, however those were found. In the kernel's form, with a cut mark.
  std::span<const uint64_t> callchain;
  std::optional<perfdata::Record> record;  // As the kernel wrote it; a wait has none.
};

class SampleSink {
 public:
  SampleSink() = default;
  SampleSink(const SampleSink&) = delete;
  SampleSink& operator=(const SampleSink&) = delete;
  virtual ~SampleSink() = default;

  // Whether a stack's copy may be cut where its thread's last stack began. That saves most of the
  // copying, but a thread that switches stacks then needs completing from its memory now and then.
  virtual bool allows_short_copies() const { return false; }

  // `processes` is as it was at the time of the sample.
  virtual void add_sample(const Sample& sample, const Processes& processes) = 0;
  // A mapping, a name, a fork, an exit, a switch or a throttling.
  virtual void add_record(perfdata::Record record) = 0;
  // Samples that were lost just before `time`.
  virtual void add_loss(uint64_t count, Time time) = 0;
  virtual void add_overload(const notes::Overload& overload) = 0;
  virtual void add_measured(const notes::Measured& measured) = 0;
  virtual void add_warning(std::string_view warning) = 0;

  // Called a few times a second, with or without samples.
  virtual void flush(const Processes& processes) = 0;
  // `lost` has each event's total, or 0 where the kernel does not tell.
  virtual void finish(std::span<const uint64_t> lost, Time time) = 0;
};

}  // namespace hotline::capture
