// Turns a live recording into a snapshot for each interval, for the browser and for text alike.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "analysis/browsing/live_loads.h"
#include "capture/sampling/live/live_recording.h"
#include "tui/snapshot.h"

namespace hotline::cli {

class LiveFeed {
 public:
  LiveFeed(capture::LiveRecording& recording, Time interval, Time first_interval,
           analysis::HiddenCode hidden);

  // Waits for the end of the interval. Nothing once the target has ended, or if `interrupt`
  // becomes readable.
  std::optional<tui::SnapshotPointer> next(int interrupt);

 private:
  // The samples of a snapshot that nobody uses any more.
  struct Spare {
    std::mutex mutex;
    Samples samples;
  };

  capture::LiveRecording& recording_;
  Time interval_;
  analysis::HiddenCode hidden_;
  Time due_;
  bool has_ended_ = false;
  Table<EventId, Event> events_;
  perfdata::Attributes attributes_;
  notes::Notes notes_;
  analysis::LiveLoads loads_;
  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
};

}  // namespace hotline::cli
