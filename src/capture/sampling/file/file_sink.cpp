#include "capture/sampling/file/file_sink.h"

#include <algorithm>
#include <numeric>

#include "capture/describe_machine.h"
#include "capture/sampling/draining/batch.h"
#include "capture/tracing_data.h"
#include "notes/cut_mark.h"
#include "perfdata/writing/records.h"

namespace hotline::capture {
namespace {

using notes::EventRole;
using perfdata::Feature;
using perfdata::RecordType;

constexpr size_t kWord = sizeof(uint64_t);
constexpr size_t kLargestCommit = 4 << 20;

// The events as the file's records have them, which is not quite how the kernel does.
std::vector<perfdata::Attribute> events_in_file(const SampledEvents& sampled,
                                                const SamplingOptions& options) {
  std::vector<perfdata::Attribute> events = sampled.attributes;
  for (size_t index = 0; index < events.size(); ++index) {
    if (sampled.roles[index] != EventRole::Unwound) continue;
    perf_event_attr& attr = events[index].attr;
    attr.sample_type &= ~uint64_t{PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER};
    attr.sample_regs_user = attr.sample_stack_user = 0;
    attr.exclude_callchain_user = 0;
  }
  perf_event_attr& first = events.front().attr;
  first.mmap = first.mmap2 = first.comm = first.comm_exec = first.task = first.ksymbol = 1;
  first.mmap_data = options.data_addresses;
  first.context_switch = options.switch_events;
  return events;
}

perfdata::Features features_of(const host::System& system, const SamplingOptions& options,
                               const SampledEvents& sampled, std::optional<int> compression,
                               Bytes tracing_data) {
  perfdata::Features features = describe_machine(system, options.clock);
  features.described_events = events_in_file(sampled, options);
  features.groups = sampled.groups;
  if (compression) features.compression = {static_cast<uint32_t>(*compression), 1};
  if (!tracing_data.empty()) features.sections[Feature::TracingData] = tracing_data;
  // With this feature perf opens on branches, which is not what a call stack is for.
  if (std::ranges::any_of(sampled.attributes, [](const perfdata::Attribute& event) {
        return event.attr.branch_sample_type != 0 &&
               (event.attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) == 0;
      })) {
    features.sections[Feature::BranchStack] = {};
  }
  return features;
}

}  // namespace

FileSink::FileSink(const host::System& system, const SamplingOptions& options, SampledEvents events,
                   std::optional<int> compression, perfdata::Destination& destination,
                   std::unique_ptr<NameCollector> names)
    : events_(std::move(events)),
      tracing_data_(collect_tracing_data(system, events_.attributes)),
      writer_(destination,
              features_of(system, options, events_, compression, tracing_data_.bytes())),
      names_(std::move(names)) {
  notes::write_roles(writer_.records(), events_.roles);
  commit();
}

uint64_t FileSink::id_of(size_t event) const {
  const std::vector<uint64_t>& ids = events_.attributes[event].ids;
  return ids.empty() ? 0 : ids.front();
}

void FileSink::add_sample(const Sample& sample, const Processes& processes) {
  const EventRole role = events_.roles[sample.event];
  if (role == EventRole::Plain) writer_.records().append(sample.record->bytes());
  if (role == EventRole::Unwound) put_unwound(sample);
  if (role == EventRole::Waiting) put_wait(sample);
  names_->note(sample, processes);

  ++totals_.samples;
  if (notes::ending_of(perfdata::Words(std::as_bytes(sample.callchain))) !=
      StackEnding::ThreadEntry) {
    ++totals_.cut_stacks;
  }
  auto& times = writer_.features().sample_times;
  times = {times ? times->first : sample.head.time, sample.head.time};
  if (writer_.records().size() > kLargestCommit) commit();
}

void FileSink::put_callchain(std::span<const uint64_t> callchain) {
  writer_.records().u64(callchain.size());
  writer_.records().append(std::as_bytes(callchain));
}

// The fields before the callchain, those between it and the registers, and those after the stack.
void FileSink::put_unwound(const Sample& sample) {
  const perfdata::SampleTail& tail = sample.tail;
  const Bytes old_callchain = tail.callchain.bytes();
  const size_t stack_size = kWord + (tail.user_stack_room > 0 ? tail.user_stack_room + kWord : 0);
  const size_t registers_size = kWord + tail.user_registers.bytes().size();
  ByteWriter& out = writer_.records();
  const size_t start = out.size();
  out.append({sample.record->bytes().data(), old_callchain.data() - kWord});
  put_callchain(sample.callchain);
  out.append({old_callchain.data() + old_callchain.size(),
              tail.rest.data() - stack_size - registers_size});
  out.append(tail.rest);
  perfdata::close_record(out, start);
}

void FileSink::put_wait(const Sample& sample) {
  const perfdata::SampleHead& head = sample.head;
  ByteWriter& out = writer_.records();
  const size_t start = perfdata::begin_record(out, RecordType::Sample, PERF_RECORD_MISC_USER);
  out.write(std::array{id_of(sample.event), head.ip});
  out.write(TaskIds{head.pid, head.tid});
  out.write(std::array<uint64_t, 3>{head.time, head.cpu, head.period});
  put_callchain(sample.callchain);
  perfdata::close_record(out, start);
}

void FileSink::add_record(perfdata::Record record) {
  ByteWriter& out = writer_.records();
  out.append(record.bytes());
  const bool is_of_sampled_event = record.type() == RecordType::Throttle ||
                                   record.type() == RecordType::Unthrottle ||
                                   record.type() == RecordType::LostSamples;
  if (!is_of_sampled_event) out.patch(out.size() - kWord, id_of(0));
}

void FileSink::add_loss(uint64_t count, Time time) {
  ByteWriter& out = writer_.records();
  const size_t start = perfdata::begin_record(out, RecordType::Lost);
  out.write(std::array{id_of(0), count});
  out.write(RecordSuffix{.time = time, .id = id_of(0)});
  perfdata::close_record(out, start);
  totals_.lost_samples += count;
}

void FileSink::add_overload(const notes::Overload& overload) {
  notes::write_overload(writer_.records(), overload);
}

void FileSink::add_measured(const notes::Measured& measured) {
  notes::write_measured(writer_.records(), measured);
}

void FileSink::add_warning(std::string_view warning) {
  notes::write_warning(writer_.records(), warning);
  totals_.warnings.emplace_back(warning);
}

void FileSink::flush(const Processes& processes) {
  names_->collect(processes, writer_.records());
  commit();
}

void FileSink::finish(std::span<const uint64_t> lost, Time time) {
  commit();  // The samples need not wait for their names.
  ByteWriter& out = writer_.records();
  for (size_t event = 0; event < lost.size(); ++event) {
    if (lost[event] == 0) continue;
    const size_t start = perfdata::begin_record(out, RecordType::LostSamples);
    out.u64(lost[event]);
    out.write(RecordSuffix{.time = time, .id = id_of(event)});
    perfdata::close_record(out, start);
  }
  totals_.lost_samples = std::max(totals_.lost_samples, std::reduce(lost.begin(), lost.end()));
  names_->collect_all(out);
  notes::write_finished(out);
  commit();
}

void FileSink::commit() {
  if (writer_.records().empty()) return;
  // It tells perf that it need not hold on to the records before it in order to sort them.
  ByteWriter& out = writer_.records();
  perfdata::close_record(out, perfdata::begin_record(out, RecordType::FinishedRound));
  std::vector<perfdata::BuildIdEntry>& listed = writer_.features().build_ids;
  listed.insert(listed.end(), names_->build_ids().begin() + listed.size(),
                names_->build_ids().end());
  writer_.commit();
  totals_.bytes = writer_.size();
}

}  // namespace hotline::capture
