#include "ingest/stack_reader.h"

#include "base/words.h"
#include "notes/cut_mark.h"
#include "notes/stack_counts.h"
#include "process/task_records.h"

namespace hotline::ingest {
namespace {

// How many branches the hardware keeps; 32 at most on those too old to say.
size_t branch_capacity_of(const perfdata::Features& features) {
  constexpr size_t kUsual = 32;
  for (const auto& [pmu, capabilities] : features.pmu_capabilities) {
    for (const auto& [name, value] : capabilities) {
      if (name == "branches") return parse_number<size_t>(value).value_or(kUsual);
    }
  }
  return kUsual;
}

bool is_context(uint64_t word) { return word >= PERF_CONTEXT_MAX; }

}  // namespace

StackReader::StackReader(const Job& job, Locator& locator)
    : job_(job),
      locator_(locator),
      unwinding_(job.rules, locator),
      branch_capacity_(branch_capacity_of(job.recording.features())) {}

std::span<const LocationId> StackReader::read(const ParsedSample& sample) {
  frames_.clear();
  has_user_frame_ = false;
  const UserStack source = user_stack_of(sample.attr);
  const perfdata::Words callchain = sample.tail.callchain;
  add_callchain(callchain, source != UserStack::BranchRecords);
  if (callchain.size() >= 2 && callchain[callchain.size() - 2] == perfdata::kContextUserDeferred) {
    const uint64_t cookie = callchain[callchain.size() - 1];
    add_callchain(job_.side_band.deferred_callchain(sample.head.tid, cookie), true);
  }
  if (source == UserStack::BranchRecords) add_branch_calls(sample);
  if (source == UserStack::Memory && !has_user_frame_) {
    const auto ending = unwinding_.add_frames(sample.attr, sample.tail, frames_);
    if (ending && frames_.empty()) frames_.push_back(sample.location);
    if (ending) end_user_stack(*ending);
  } else if (sample.role != notes::EventRole::Plain && has_user_frame_) {
    end_user_stack(notes::ending_of(callchain));
  }
  if (frames_.empty()) frames_.push_back(sample.location);
  return frames_;
}

// A callchain is runs of addresses, each after a word that says whose they are. A run starts at
// the interrupted instruction and goes on with return addresses.
void StackReader::add_callchain(perfdata::Words callchain, bool with_user_callers) {
  const size_t before = frames_.size();
  frames_.resize(before + callchain.size());
  LocationId* next = frames_.data() + before;
  Privilege privilege = Privilege::User;
  for (size_t i = 0; i < callchain.size();) {
    if (is_context(callchain[i])) {
      if (callchain[i] == perfdata::kContextUserDeferred) break;
      privilege = process::privilege_of_context(callchain[i++]);
      continue;
    }
    *next++ = locator_.locate({callchain[i++]}, privilege);
    has_user_frame_ |= privilege == Privilege::User;
    if (privilege == Privilege::User && !with_user_callers) break;
    const size_t callers = locator_.locate_callers(callchain, i, privilege, next);
    next += callers;
    i += callers;
  }
  frames_.resize(next - frames_.data());
}

// In this mode the hardware keeps the calls that have not returned, innermost first.
void StackReader::add_branch_calls(const ParsedSample& sample) {
  const perfdata::BranchStack& calls = sample.tail.branches;
  if (calls.size() == 0) return;
  if (!has_user_frame_) {
    const bool in_user_code = sample.privilege == Privilege::User;
    frames_.push_back(in_user_code ? sample.location
                                   : locator_.locate({calls[0].to}, Privilege::User));
  }
  for (size_t i = 0; i < calls.size(); ++i) {
    frames_.push_back(locator_.locate({calls[i].from}, Privilege::User));
  }
  end_user_stack(calls.size() >= branch_capacity_ ? StackEnding::BeyondLimit
                                                  : StackEnding::ThreadEntry);
}

void StackReader::end_user_stack(StackEnding ending) {
  notes::count_stack(ending, counts_);
  if (ending != StackEnding::ThreadEntry) frames_.push_back(locator_.cut_marker());
}

}  // namespace hotline::ingest
