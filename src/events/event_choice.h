// From stat's options to the list of events and metrics.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "events/event_spec.h"
#include "events/metric_choice.h"
#include "host/system.h"

namespace hotline::events {

struct EventRequest {
  struct List {
    std::string text;
    std::string filter;  // For the last event that it names.
  };

  std::vector<List> lists;
  std::vector<std::string> metrics;
  std::vector<std::string> tables;
  uint32_t detail = 0;         // How often -d was given.
  uint32_t topdown_level = 0;  // 0 for none.
  bool nothing = false;
  bool one_group = false;
  bool group_metrics = true;
  std::string levels;     // "u" or "k", for the events that choose none themselves.
  std::string core_kind;  // On a hybrid CPU, the only one to count on.

  bool has_metrics() const { return !metrics.empty() || topdown_level > 0; }
};

struct EventChoice {
  std::vector<EventSpec> events;
  std::vector<ChosenMetric> metrics;
};

// With nothing asked for, perf's default events. `machine` needs no functions.
EventChoice choose_events(const host::System& system, const EventRequest& request,
                          MetricMachine machine);

}  // namespace hotline::events
