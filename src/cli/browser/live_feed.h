// Turns a live recording into a snapshot for each interval, for the browser and for text alike.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "analysis/browsing/live_loads.h"
#include "capture/sampling/live/live_recording.h"
#include "tui/snapshot.h"

namespace hotline::cli {

class LiveFeed {
 public:
  struct Options {
    Time interval = 0;
    Time first_interval = 0;
    analysis::HiddenCode hidden;
    bool decays = true;
    bool keeps_cpus = false;
  };

  LiveFeed(capture::LiveRecording& recording, Options options);

  // Any thread may call this.
  void set_decays(bool decays) { decays_ = decays; }

  // Waits for the end of the interval. Nothing once the target has ended, or if `interrupt`
  // becomes readable.
  std::optional<tui::SnapshotPointer> next(int interrupt);

 private:
  // The profile of a snapshot that nobody uses any more.
  struct Spare {
    std::mutex mutex;
    Profile profile;
  };

  capture::LiveProfile take_profile();

  capture::LiveRecording& recording_;
  Options options_;
  std::atomic<bool> decays_;
  Time due_;
  bool has_ended_ = false;
  Table<EventId, Event> events_;
  perfdata::Attributes attributes_;
  notes::Notes notes_;
  analysis::LiveLoads loads_;
  uint32_t taken_ = 0;
  tui::SnapshotPointer last_;
  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
};

}  // namespace hotline::cli
