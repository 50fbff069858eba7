#include "gpu/oa/evaluator.h"

namespace hotline::gpu::oa {
namespace {

std::vector<formula::StepId> results_of(std::span<const Counter> counters) {
  std::vector<formula::StepId> results;
  for (const Counter& counter : counters) results.push_back(counter.result);
  return results;
}

}  // namespace

Evaluator::Evaluator(const Counters& counters, std::span<const Counter> chosen)
    : chosen_(chosen), batch_(counters.program(), results_of(chosen), kMaxRawCounters) {}

void Evaluator::add(const Measured& measured, RowVisitor visitor) {
  const size_t row = waiting_count_++;
  for (const uint32_t input : batch_.used_inputs()) {
    batch_.input(input)[row] = static_cast<int64_t>(measured.counts[input]);
  }
  waiting_[row] = measured.stretch;
  if (waiting_count_ == waiting_.size()) flush(visitor);
}

void Evaluator::flush(RowVisitor visitor) {
  const size_t count = std::exchange(waiting_count_, 0);
  if (count > 0) batch_.evaluate(count);
  for (size_t i = 0; i < count; ++i) visitor(Row(waiting_[i], chosen_, batch_, i));
}

void Evaluator::visit(const Recording& recording, size_t chunk, bool with_intervals,
                      RowVisitor visitor) {
  recording.visit(chunk, with_intervals, buffer_,
                  [&](const Measured& measured) { add(measured, visitor); });
  flush(visitor);
}

}  // namespace hotline::gpu::oa
