// Computes chosen counters for a stream of stretches, a batch at a time.
#pragma once

#include <array>
#include <span>

#include "base/function_ref.h"
#include "formula/batch.h"
#include "gpu/oa/counters.h"
#include "gpu/oa/recording.h"

namespace hotline::gpu::oa {

// A stretch with its values. It lasts for one call.
class Row {
 public:
  Row(const Stretch& stretch, std::span<const Counter> counters, const formula::Batch& batch,
      size_t index)
      : stretch_(stretch), counters_(counters), batch_(batch), index_(index) {}

  const Stretch& stretch() const { return stretch_; }
  // `counter` is an index into those that were chosen.
  formula::Value value(size_t counter) const {
    if (!stretch_.has_counts && !counters_[counter].needs_only_time) [[unlikely]]
      return {};
    return batch_.value(counters_[counter].result, index_);
  }

 private:
  const Stretch& stretch_;
  std::span<const Counter> counters_;
  const formula::Batch& batch_;
  size_t index_;
};

using RowVisitor = FunctionRef<void(const Row&)>;

// For one thread. The counters must outlive it.
class Evaluator {
 public:
  Evaluator(const Counters& counters, std::span<const Counter> chosen);

  // Rows reach the visitor in order, but may wait until flush().
  void add(const Measured& measured, RowVisitor visitor);
  void flush(RowVisitor visitor);

  // As Recording::visit, with values.
  void visit(const Recording& recording, size_t chunk, bool with_intervals, RowVisitor visitor);

 private:
  std::span<const Counter> chosen_;
  formula::Batch batch_;
  std::array<Stretch, formula::Batch::kRows> waiting_;
  size_t waiting_count_ = 0;
  std::vector<std::byte> buffer_;
};

}  // namespace hotline::gpu::oa
