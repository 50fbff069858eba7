#include "cli/browser/live_feed.h"

#include "cli/browser/browse.h"
#include "host/clock.h"
#include "ingest/description.h"
#include "ingest/judge_callchains.h"

namespace hotline::cli {

LiveFeed::LiveFeed(capture::LiveRecording& recording, Time interval, Time first_interval,
                   analysis::HiddenCode hidden)
    : recording_(recording),
      interval_(interval),
      hidden_(hidden),
      due_(host::now(CLOCK_MONOTONIC) + first_interval) {
  capture::SampledEvents sampled = recording.events();
  notes_.roles = std::move(sampled.roles);
  for (perfdata::Attribute& attribute : sampled.attributes) {
    events_.add(ingest::describe_event(attribute));
    attributes_.add(std::move(attribute));
  }
}

std::optional<tui::SnapshotPointer> LiveFeed::next(int interrupt) {
  if (has_ended_) return std::nullopt;
  // After a pause or a stall, a whole interval is waited for again.
  if (const Time now = host::now(CLOCK_MONOTONIC); now > due_) due_ = now + interval_;
  pollfd interrupted{interrupt, POLLIN, 0};
  if (host::wait_until(due_, {&interrupted, 1})) return std::nullopt;
  due_ += interval_;
  has_ended_ = !recording_.has_target();

  std::unique_lock lock(spare_->mutex);
  Samples memory = std::exchange(spare_->samples, {});
  lock.unlock();
  capture::LiveProfile live = recording_.take(std::move(memory));
  Profile& profile = live.profile;
  profile.events = events_;
  analysis::add_interval(loads_, profile, live.new_rows, live.length);
  analysis::drop_hidden_samples(profile, hidden_);
  ingest::judge_callchains(attributes_, notes_, profile);
  const auto snapshot = snapshot_of(std::move(profile), std::move(live.binaries));
  snapshot->verdict.insert(snapshot->verdict.end(), recording_.remarks().begin(),
                           recording_.remarks().end());
  snapshot->live = loads_;
  return tui::SnapshotPointer(snapshot.get(), [snapshot, spare = spare_](const tui::Snapshot*) {
    const std::scoped_lock guard(spare->mutex);
    spare->samples = std::move(snapshot->profile.samples);
  });
}

}  // namespace hotline::cli
