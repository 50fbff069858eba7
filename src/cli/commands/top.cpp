#include "base/output.h"
#include "base/parallel.h"
#include "base/printable.h"
#include "cli/browser/browse.h"
#include "cli/browser/live_feed.h"
#include "cli/capture/recorder_options.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "host/permissions.h"
#include "host/stop_signals.h"
#include "text/live_loads.h"
#include "text/report/report.h"
#include "tui/browser.h"

namespace hotline::cli {
namespace {

constexpr Time kShortestDelay = kNanosPerSecond / 20;
constexpr Time kFirstDelayOnScreen = kNanosPerSecond / 4;
constexpr size_t kProcessesInText = 5;

// Another command's options, by their first name or, to drop the short one, by their long name.
OptionTable borrow(const OptionTable& table, std::string_view names) {
  OptionTable chosen;
  for (const std::string_view name : split_words(names, " ")) {
    for (Option option : table) {
      if (std::ranges::count(split_words(option.spelling, ", ["), name) == 0) continue;
      option.spelling.remove_prefix(option.spelling.find(name));
      chosen.push_back(std::move(option));
    }
  }
  return chosen;
}

class Top final : public Command {
 public:
  OptionTable options() override {
    const auto store_delay = [this](std::string_view value) {
      delay_ = length_of_time(value, kNanosPerSecond);
      if (delay_ < kShortestDelay) fail_usage("the shortest is 0.05 seconds");
    };
    return screen_.watch(
        borrow(sampling_options(recorder_),
               "-e -F -c -g --call-graph -p -t -a -C -G -i -m --no-gpu --sysroot") +
        OptionTable{
            {"-d, --delay SECONDS", "The time between refreshes (default: 2)", store_delay},
            {"-K, --hide_kernel_symbols", "Leave out samples taken in the kernel",
             set(hidden_.kernel)},
            {"-U, --hide_user_symbols", "Leave out samples taken in user code", set(hidden_.user)},
            {"-z, --zero", "Show only the last interval, without decay", set(decays_, false)},
            {"--inline", "Show inlined functions in stacks", set(shows_inlines_)},
            {"--stdio", "Print text, also on a terminal", already_so()},
            {"-E, --entries N", "Print this many rows (default: 20)", store_number(entries_)},
            {"--iterations N", "Print this many times, then end", store_number(iterations_)},
        } +
        sort_option() +
        borrow(report_.options(),
               "-n --show-total-period --children --no-children --max-stack "
               "-H --group --percent-limit --percentage --no-demangle") +
        borrow(filter_.options(), "--comms --dsos --symbols"));
  }

  int run(std::span<const std::string> /*operands*/) override {
    // A refresh is too small to share out, and waking other threads would cost more than it does.
    with_threads(1, [this] { watch(); });
    return 0;
  }

 private:
  void watch() {
    capture::SamplingOptions& sampling = recorder_.sampling;
    if (!sampling.target.has_tasks() && !sampling.target.is_system_wide()) {
      sampling.target.all_cpus = true;
    }
    if (!sampling.call_graph) sampling.call_graph = {capture::StackSource::None};
    if (sampling.call_graph->source == capture::StackSource::BranchRecords) {
      fail_usage("top does not take --call-graph lbr; -g gives complete stacks");
    }
    if (hidden_.kernel && hidden_.user) fail_usage("-K and -U together leave nothing to show");
    const bool has_stacks = sampling.call_graph->source != capture::StackSource::None;
    ReportPlan plan = report_.plan(has_stacks);
    refuse_keys_of_files(plan);
    const bool browses = screen_.opens_browser("--stdio --entries --iterations");

    if (sampling.target.all_cpus) require_whole_cpus();
    std::optional<host::StopSignals> stop;  // It must come before any thread.
    if (!browses) stop.emplace();
    host::raise_descriptor_limit();
    recorder_.gpu.interval = delay_ / 4;
    capture::LiveRecording recording(sampling, recorder_.gpu, delay_, has_stacks && shows_inlines_);
    LiveFeed feed(recording,
                  {.interval = delay_,
                   .first_interval = browses ? std::min(delay_, kFirstDelayOnScreen) : delay_,
                   .hidden = hidden_,
                   .decays = decays_,
                   .keeps_cpus = plan.query.grouping.has(analysis::Key::Cpu)});
    if (browses) browse(recording, feed, plan);
    if (has_stacks && !screen_.was_given("--children")) {
      plan.query.order = {analysis::Measure::SelfShare, analysis::Measure::TotalShare};
    }
    print(feed, plan, stop->descriptor());
  }

  // For a user who may still watch their own processes.
  static void require_whole_cpus() {
    using host::Privilege;
    const host::Permissions permissions = host::Permissions::read(host::System());
    if (permissions.allows(Privilege::WholeCpus) || !permissions.allows(Privilege::OwnCode)) return;
    fail("this user may not watch whole CPUs; name a process with -p PID, or allow it: {}",
         host::command_to_allow(Privilege::WholeCpus));
  }

  OptionTable sort_option() {
    OptionTable table = borrow(report_.options(), "-s");
    table.front().help = "Group by comm, pid, tid, tgid, dso, symbol, cpu";
    return table;
  }

  static void refuse_keys_of_files(const ReportPlan& plan) {
    const analysis::Grouping& grouping = plan.query.grouping;
    if (grouping.needs_source() || grouping.has(analysis::Key::Host) ||
        grouping.has(analysis::Key::Time) || grouping.has(analysis::Key::Socket) ||
        grouping.has(analysis::Key::Die) || grouping.has(analysis::Key::Core) ||
        grouping.has(analysis::Key::Node) || plan.branches >= BranchView::Entries) {
      fail_usage(
          "top sorts by comm, pid, tid, tgid, dso, symbol and cpu; record a run for other keys");
    }
  }

  [[noreturn]] void browse(capture::LiveRecording& recording, LiveFeed& feed,
                           const ReportPlan& plan) const {
    tui::Settings settings = settings_of(plan, screen_);
    settings.filter = filter_.filter({});
    settings.next = [&feed] { return feed.next(-1); };
    settings.set_paused = [&recording](bool is_paused) { recording.set_paused(is_paused); };
    settings.set_decays = [&feed](bool decays) { feed.set_decays(decays); };
    settings.decays = decays_;
    const auto first = snapshot_of({}, nullptr);
    first->live.emplace();
    tui::Browser browser(first, std::move(settings));
    run_browser(browser.shell());
  }

  void print(LiveFeed& feed, const ReportPlan& plan, int interrupt) const {
    Output out = Output::standard();
    for (uint64_t done = 0; done != iterations_; ++done) {
      const std::optional<tui::SnapshotPointer> snapshot = feed.next(interrupt);
      if (!snapshot) break;
      const Profile& profile = (*snapshot)->profile;
      auto tables = report_tables(analysis::Selection(profile, filter_.filter({})), plan.query);
      for (analysis::ReportTable& table : tables)
        table.rows.resize(std::min(table.rows.size(), entries_));
      text::write_live_loads(*(*snapshot)->live, kProcessesInText, out);
      for (const std::string& line : (*snapshot)->verdict) out.format("# {}\n", printable(line));
      text::write_report_text({profile, plan.query, tables, nullptr, plan.style}, out);
      out.flush();
    }
    out.finish();
  }

  ScreenChoice screen_;
  capture::RecorderOptions recorder_;
  ReportOptions report_;
  FilterOptions filter_;
  analysis::HiddenCode hidden_;
  Time delay_ = 2 * kNanosPerSecond;
  bool decays_ = true;
  bool shows_inlines_ = false;
  size_t entries_ = 20;
  std::optional<uint64_t> iterations_;
};

}  // namespace

CommandEntry top_command() {
  return {"top", "Watch where the CPUs' time goes, and each process's CPU and GPU load",
          Operands::None, "", make_command<Top>};
}

}  // namespace hotline::cli
