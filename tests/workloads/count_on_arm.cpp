// count_on_arm EVENTS COMMAND... prints "event count percent-running" for each event. It is the
// counting code without the libraries that the rest of hotline needs, so it is easy to cross-build.
#include <cstdio>

#include "analysis/counts/count_table.h"
#include "capture/counting/counting_run.h"
#include "events/event_parser.h"

int main(int argc, char** argv) {
  using namespace hotline;
  const host::System system;
  std::vector<events::EventSpec> events;
  events::EventParser(system).parse(argv[1], events);
  const std::vector<std::string> command(argv + 2, argv + argc);
  events::CounterSet set = capture::plan_counters(system, events, {}, {});
  const capture::RunResult result =
      capture::count_once(system, {}, set, {.command = command}, host::StopSignals(), {});
  const analysis::CountTable table(set, {});
  const analysis::Figures figures = table.sum(result.totals);
  for (size_t row = 0; row < figures.rows.size(); ++row) {
    std::printf("%s %.0f %.2f\n", table.events()[row].name.c_str(),
                figures.rows[row].count.value_or(-1), figures.rows[row].percent_running());
  }
  return result.exit_status();
}
