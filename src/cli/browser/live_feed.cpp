#include "cli/browser/live_feed.h"

#include "analysis/browsing/fading.h"
#include "cli/browser/browse.h"
#include "host/clock.h"
#include "ingest/description.h"
#include "ingest/judge_callchains.h"

namespace hotline::cli {

LiveFeed::LiveFeed(capture::LiveRecording& recording, Options options)
    : recording_(recording),
      options_(options),
      decays_(options.decays),
      due_(host::now(CLOCK_MONOTONIC) + options.first_interval) {
  capture::SampledEvents sampled = recording.events();
  notes_.roles = std::move(sampled.roles);
  for (perfdata::Attribute& attribute : sampled.attributes) {
    events_.add(ingest::describe_event(attribute));
    attributes_.add(std::move(attribute));
  }
}

capture::LiveProfile LiveFeed::take_profile() {
  std::unique_lock lock(spare_->mutex);
  Profile memory = std::exchange(spare_->profile, {});
  lock.unlock();
  const Profile nothing;
  const Profile& earlier = last_ && decays_ ? last_->profile : nothing;
  capture::LiveProfile live = recording_.take(earlier, std::move(memory));
  Profile& profile = live.profile;
  profile.events = events_;
  analysis::add_interval(loads_, profile, live.length);
  analysis::drop_hidden_samples(profile, options_.hidden);
  ingest::judge_callchains(attributes_, notes_, profile);
  analysis::add_faded_samples(profile, {earlier, live.new_locations, live.new_threads},
                              options_.keeps_cpus, ++taken_);
  return live;
}

std::optional<tui::SnapshotPointer> LiveFeed::next(int interrupt) {
  if (has_ended_) return std::nullopt;
  // After a pause or a stall, a whole interval is waited for again.
  if (const Time now = host::now(CLOCK_MONOTONIC); now > due_) due_ = now + options_.interval;
  pollfd interrupted{interrupt, POLLIN, 0};
  if (host::wait_until(due_, {&interrupted, 1})) return std::nullopt;
  due_ += options_.interval;
  has_ended_ = !recording_.has_target();

  capture::LiveProfile live = take_profile();
  const auto snapshot = snapshot_of(std::move(live.profile), std::move(live.binaries));
  snapshot->verdict.insert(snapshot->verdict.end(), recording_.remarks().begin(),
                           recording_.remarks().end());
  snapshot->live = loads_;
  last_ = tui::SnapshotPointer(snapshot.get(), [snapshot, spare = spare_](const tui::Snapshot*) {
    const std::scoped_lock guard(spare->mutex);
    spare->profile = std::move(snapshot->profile);
  });
  return last_;
}

}  // namespace hotline::cli
