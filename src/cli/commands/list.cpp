#include <fmt/format.h>

#include "base/output.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "events/catalog.h"
#include "events/listing.h"
#include "text/format.h"
#include "text/listed_events.h"

namespace hotline::cli {
namespace {

using text::Format;
using text::ListDetail;

class List : public Command {
 public:
  OptionTable options() override {
    return {
        {"-d, --desc", "Show descriptions (the default)", set(detail_, ListDetail::Descriptions)},
        {"--no-desc", "Show names alone", set(detail_, ListDetail::Names)},
        {"--details", "Also show encodings and expressions", set(detail_, ListDetail::Encodings)},
        {"--metric-table PATH", "More metrics and events: a JSON file of perf's, or a folder",
         append_text(tables_)},
        format_option(format_),
        {"-j, --json", "The same as --format json", set(format_, Format::Json)},
    };
  }

  int run(std::span<const std::string> words) override {
    const host::System system;
    const events::Listing listing =
        events::list_events(system, events::read_metric_tables(tables_), words);
    Output out = Output::standard();
    text::write_listed_events(listing.events, format_, detail_, out);
    out.finish();
    for (const std::string& note : listing.notes) tell_user(note);
    if (listing.events.empty() && listing.notes.empty()) {
      fail("nothing here matches '{}'{}", fmt::join(words, " "),
           events::suggest_event(system, words[0]));
    }
    return listing.events.empty() ? 1 : 0;
  }

 private:
  ListDetail detail_ = ListDetail::Descriptions;
  Format format_ = Format::Text;
  std::vector<std::string> tables_;
};

}  // namespace

CommandEntry list_command() {
  return {"list", "List the events and metrics that this machine has", Operands::Anywhere,
          "[hw|sw|cache|tool|pmu|pfm|tracepoint|metric|metricgroup|PATTERN]...",
          make_command<List>};
}

}  // namespace hotline::cli
