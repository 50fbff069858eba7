#include "analysis/browsing/fading.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <random>

namespace hotline::analysis {
namespace {

constexpr uint64_t kKeptEighths = 7;
// For each event. Past these, samples are kept or forgotten several at a time.
constexpr uint64_t kMostRows = uint64_t{1} << 15;
constexpr uint64_t kMostFrames = uint64_t{8} << 20;

using Stack = std::span<const LocationId>;

struct SummedRow {
  EventId event;
  ThreadId thread;
  uint32_t cpu;
  LocationId location;
  Stack stack;
  uint32_t count;
  uint64_t period;
};

Stack stack_of(const Profile& profile, size_t row) {
  return profile.samples.stack.empty() ? Stack() : profile.stacks[profile.samples.stack[row]];
}

// Rewrites the samples from the first row on. It never overtakes one who reads them in order.
class RowWriter {
 public:
  RowWriter(Profile& profile, size_t most_rows, bool has_stacks)
      : samples_(profile.samples), stacks_(profile.stacks), has_stacks_(has_stacks) {
    listed_.reserve(samples_.size());
    resize(most_rows);
  }

  // False if it was added to an equal row. Only rows that were `listed` are found again.
  bool add(const SummedRow& row, bool is_listed) {
    const uint64_t hash =
        absl::HashOf(uint64_t{row.thread.value} << 32 | row.location.value,
                     uint64_t{row.event.value} << 32 | row.cpu, as_text(std::as_bytes(row.stack)));
    const auto found = is_listed ? listed_.try_emplace(hash, size_).first : listed_.find(hash);
    if (found != listed_.end() && found->second < size_ && is_equal(found->second, row)) {
      samples_.count[found->second] += row.count;
      samples_.period[found->second] += row.period;
      return false;
    }
    const uint32_t at = size_++;
    samples_.event[at] = row.event;
    samples_.thread[at] = row.thread;
    samples_.cpu[at] = row.cpu;
    samples_.location[at] = row.location;
    samples_.count[at] = row.count;
    samples_.period[at] = row.period;
    if (has_stacks_) {
      samples_.stack[at] = StackId::at(at);
      stacks_.rows[at] = row.stack;
    }
    return true;
  }

  void finish() {
    resize(size_);
    stacks_.rows.resize(samples_.stack.size());
  }

 private:
  bool is_equal(uint32_t at, const SummedRow& row) const {
    return samples_.location[at] == row.location && samples_.thread[at] == row.thread &&
           samples_.event[at] == row.event && samples_.cpu[at] == row.cpu &&
           (!has_stacks_ || std::ranges::equal(stacks_.rows[at], row.stack));
  }

  void resize(size_t rows) {
    const auto all = [rows](auto&... columns) { (columns.resize(rows), ...); };
    all(samples_.event, samples_.thread, samples_.time, samples_.cpu, samples_.location,
        samples_.count, samples_.period);
    if (!has_stacks_) return;
    samples_.stack.resize(rows);
    stacks_.rows.resize(std::max(rows, stacks_.rows.size()));
  }

  Samples& samples_;
  Stacks& stacks_;
  bool has_stacks_;
  uint32_t size_ = 0;
  absl::flat_hash_map<uint64_t, uint32_t> listed_;  // By hash.
};

// Systematic sampling: each function's samples are laid end to end from a random start, and a row
// keeps as many lots as end within it.
class Sieve {
 public:
  Sieve(const Profile& profile, uint32_t seed) : profile_(profile), lots_(profile.events.size()) {
    const Samples& samples = profile.samples;
    for (size_t row = 0; row < samples.size(); ++row) {
      Lots& lots = lots_[samples.event[row]];
      lots.samples += samples.count_of(row);
      lots.frames += samples.count_of(row) * stack_of(profile, row).size();
    }
    std::seed_seq scattered{seed};
    std::minstd_rand random(scattered);
    for (Lots& lots : lots_) {
      lots.size = 1 + std::max(lots.samples / kMostRows, lots.frames / kMostFrames);
      lots.eighths.resize(profile.functions.size());
      for (uint64_t& start : lots.eighths) start = random() % (lots.size * 8);
    }
  }

  uint32_t samples_kept(size_t row) {
    const Samples& samples = profile_.samples;
    Lots& lots = lots_[samples.event[row]];
    uint64_t& eighths = lots.eighths[profile_.locations[samples.location[row]].function];
    eighths += samples.count_of(row) * kKeptEighths;
    const uint64_t kept = eighths / (lots.size * 8) * lots.size;
    eighths -= kept * 8;
    return static_cast<uint32_t>(kept);
  }

 private:
  struct Lots {
    uint64_t samples = 0;
    uint64_t frames = 0;
    uint64_t size = 1;
    Table<FunctionId, uint64_t> eighths;  // Of a sample, towards the next lot.
  };

  const Profile& profile_;
  Table<EventId, Lots> lots_;
};

void add_faded_counts(const Diagnostics& earlier, Diagnostics& now) {
  for (const auto count :
       {&Diagnostics::lost_samples, &Diagnostics::throttles, &Diagnostics::user_stacks,
        &Diagnostics::stacks_beyond_copy, &Diagnostics::stacks_without_rules,
        &Diagnostics::stacks_beyond_limit, &Diagnostics::stacks_without_pointers}) {
    now.*count += earlier.*count * kKeptEighths / 8;
  }
}

void carry_over(const EarlierSamples& earlier, uint32_t seed, Column<LocationId>& frames,
                RowWriter& writer) {
  size_t most_frames = 0;
  for (const auto& block : earlier.profile.stacks.storage) most_frames += block.size();
  frames.resize(most_frames);
  LocationId* next = frames.data();
  const Samples& samples = earlier.profile.samples;
  Sieve sieve(earlier.profile, seed);
  for (size_t row = 0; row < samples.size(); ++row) {
    const uint32_t count = sieve.samples_kept(row);
    if (count == 0) continue;
    const Stack stack = stack_of(earlier.profile, row);
    std::ranges::transform(stack, next, [&](LocationId id) { return earlier.locations[id]; });
    const double each = static_cast<double>(samples.period[row]) / samples.count_of(row);
    const bool is_new = writer.add({samples.event[row],
                                    earlier.threads[samples.thread[row]],
                                    samples.cpu[row],
                                    earlier.locations[samples.location[row]],
                                    {next, stack.size()},
                                    count,
                                    static_cast<uint64_t>(each * count)},
                                   false);
    if (is_new) next += stack.size();
  }
  frames.resize(next - frames.data());
}

}  // namespace

void add_faded_samples(Profile& profile, const EarlierSamples& earlier, bool keeps_cpus,
                       uint32_t seed) {
  const Samples& samples = profile.samples;
  const size_t new_rows = samples.size();
  const bool has_stacks = !samples.stack.empty() || !earlier.profile.samples.stack.empty();
  RowWriter writer(profile, new_rows + earlier.profile.samples.size(), has_stacks);
  for (size_t row = 0; row < new_rows; ++row) {
    writer.add(
        {samples.event[row], samples.thread[row], keeps_cpus ? samples.cpu[row] : kUnknownCpu,
         samples.location[row], stack_of(profile, row), 1, samples.period[row]},
        true);
  }
  profile.stacks.storage.resize(2);
  carry_over(earlier, seed, profile.stacks.storage.back(), writer);
  writer.finish();
  add_faded_counts(earlier.profile.diagnostics, profile.diagnostics);
}

}  // namespace hotline::analysis
