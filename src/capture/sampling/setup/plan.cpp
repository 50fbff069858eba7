#include "capture/sampling/setup/plan.h"

#include <algorithm>

#include "base/error.h"
#include "events/event_parser.h"
#include "host/permissions.h"
#include "unwind/machine.h"

namespace hotline::capture {
namespace {

using events::EventSpec;

constexpr uint64_t kUsualMemoryCopy = 8192;
constexpr uint64_t kWaitStackWindow = 16 << 10;
constexpr uint64_t kSampleWithoutStack = 1024;
// With a shorter period, an event can fire far faster than stacks can be copied.
constexpr uint64_t kShortestPeriodWithStacks = 10'000;

bool fires_on_each_occurrence(const perf_event_attr& attr) {
  return attr.type == PERF_TYPE_TRACEPOINT || attr.type == PERF_TYPE_BREAKPOINT;
}

// Asked for each sample's period, the kernel samples every occurrence of such an event, whatever
// period it was given.
bool must_omit_period(const perf_event_attr& attr) {
  const bool is_counted_in_software = fires_on_each_occurrence(attr) ||
                                      (attr.type == PERF_TYPE_SOFTWARE && !events::is_clock(attr));
  return is_counted_in_software && attr.freq == 0 && attr.sample_period > 1;
}

uint64_t rate_of(const perf_event_attr& attr) {
  if (attr.freq != 0 || attr.sample_period == 0) return attr.sample_freq;
  // Any other event is taken to occur about as often as a cycle.
  constexpr uint64_t kHighestRate = 100'000;
  const uint64_t per_second = events::is_clock(attr) ? 1'000'000'000 : 4'000'000'000;
  return std::min<uint64_t>(kHighestRate, per_second / attr.sample_period);
}

class Planner {
 public:
  Planner(const host::System& system, const SamplingOptions& options, bool follows_workload)
      : system_(system), options_(options), follows_workload_(follows_workload) {}

  Plan make() {
    check_options();
    for (EventSpec& spec : parse_events()) add_sampled_event(std::move(spec));
    add_task_event();
    if (options_.switch_events || options_.waiting) add_switch_event();
    if (options_.waiting && unwind::machine_for(kHostArchitecture) != nullptr &&
        host::Permissions::read(system_).allows(host::Privilege::Kernel)) {
      add_wait_stack_event();
    }
    size_rings();
    return std::move(plan_);
  }

 private:
  void check_options() const {
    options_.target.check();
    if (options_.frequency && options_.period) fail_usage("give -F or -c, not both");
    if (options_.waiting && !options_.target.cpus.empty()) {
      fail_usage("--off-cpu cannot go with -C: a thread on another CPU would seem to wait");
    }
  }

  std::vector<EventSpec> parse_events() const {
    events::EventParser parser(system_);
    std::vector<EventSpec> specs;
    for (const std::string& text : options_.events) parser.parse(text, specs);
    if (specs.empty()) {
      // A precise sample's registers are older than its stack copy, which spoils unwinding.
      const StackSource source = options_.call_graph.value_or(CallGraph()).source;
      const bool copies_stack = (options_.call_graph || options_.branch_filter == 0) &&
                                (source == StackSource::Unwound || source == StackSource::Memory);
      const char* const cycles = copies_stack ? "cycles" : "cycles:P";
      parser.parse(parser.core_pmus().empty() ? "cpu-clock" : cycles, specs);
    }
    return specs;
  }

  void add_sampled_event(EventSpec spec) {
    if (spec.tool != events::Tool::None) {
      fail_usage("{} cannot be sampled; count it with hotline stat", spec.name);
    }
    const size_t index = plan_.events.size();
    const bool is_member = spec.leader.value_or(index) != index;
    const bool is_read_by_leader = is_member && plan_.events[*spec.leader].spec.sample_read;
    PlannedEvent event{.spec = std::move(spec)};
    event.cgroup = options_.target.cgroup_of(event.spec.first_of_name);
    perf_event_attr& attr = event.spec.attr;
    set_common_fields(event.spec, options_.starts_enabled);
    if (is_member) attr.disabled = attr.enable_on_exec = 0;
    if (!is_read_by_leader) set_rate(event.spec);
    if (must_omit_period(attr)) attr.sample_type &= ~uint64_t{PERF_SAMPLE_PERIOD};
    if (attr.type == PERF_TYPE_TRACEPOINT) attr.sample_type |= PERF_SAMPLE_RAW;
    if (options_.data_addresses) attr.sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
    if (event.spec.sample_read || is_read_by_leader) {
      attr.sample_type |= PERF_SAMPLE_READ;
      if (event.spec.leader) attr.read_format |= PERF_FORMAT_GROUP;
    }
    if (!is_read_by_leader || event.spec.sampling.branch_type) set_branches(event.spec);
    if (!is_read_by_leader) set_stacks(event, call_graph_for(event.spec));
    plan_.events.push_back(std::move(event));
  }

  void set_common_fields(EventSpec& spec, bool starts_enabled) const {
    perf_event_attr& attr = spec.attr;
    attr.sample_type = kCommonFields;
    attr.read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
    attr.sample_id_all = 1;
    attr.use_clockid = 1;
    attr.clockid = options_.clock;
    attr.disabled = 1;
    attr.enable_on_exec = follows_workload_ && starts_enabled;
    attr.inherit = spec.inherit.value_or(options_.inherit && options_.target.tids.empty());
  }

  void set_rate(EventSpec& spec) {
    const events::SamplingTerms& terms = spec.sampling;
    const bool has_own_rate = terms.period || terms.frequency;
    std::optional<uint64_t> period = has_own_rate ? terms.period : options_.period;
    const std::optional<uint64_t> frequency = has_own_rate ? terms.frequency : options_.frequency;
    if (!period && !frequency && fires_on_each_occurrence(spec.attr)) period = 1;
    if (period == 0 || frequency == 0) fail_usage("a frequency or a period cannot be 0");
    spec.attr.freq = !period;
    spec.attr.sample_period = period ? *period : allowed(frequency.value_or(kDefaultFrequency));
  }

  uint64_t allowed(uint64_t frequency) {
    const auto most = static_cast<uint64_t>(
        system_.number("/proc/sys/kernel/perf_event_max_sample_rate").value_or(100'000));
    if (frequency > most && frequency != kHighestFrequency && plan_.remarks.empty()) {
      plan_.remarks.push_back(
          fmt::format("sampling at {} Hz, the most that the kernel allows; to allow more: "
                      "sudo sysctl kernel.perf_event_max_sample_rate={}",
                      most, frequency));
    }
    return std::min(frequency, most);
  }

  void set_branches(EventSpec& spec) const {
    const std::optional<std::string>& own = spec.sampling.branch_type;
    uint64_t filter = options_.branch_filter;
    if (own) filter = *own == "no" ? 0 : parse_branch_filter(*own);
    spec.attr.branch_sample_type = filter;
    if (filter != 0) spec.attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
  }

  CallGraph call_graph_for(const EventSpec& spec) const {
    const perf_event_attr& attr = spec.attr;
    const bool suits_stacks = attr.branch_sample_type == 0 && !spec.is_uncore &&
                              (attr.freq != 0 || attr.sample_period >= kShortestPeriodWithStacks);
    CallGraph graph = options_.call_graph.value_or(
        CallGraph{suits_stacks ? StackSource::Unwound : StackSource::None});
    if (spec.sampling.call_graph) graph = parse_call_graph(*spec.sampling.call_graph);
    if (unwind::machine_for(kHostArchitecture) == nullptr) {
      if (graph.source == StackSource::Memory) fail("this processor's stacks cannot be unwound");
      if (graph.source == StackSource::Unwound) graph = {StackSource::FramePointers};
    }
    const bool counts_frames = graph.source == StackSource::FramePointers;
    if (const auto own = counts_frames ? spec.sampling.max_stack : spec.sampling.stack_size) {
      graph.size = own;
    }
    return graph;
  }

  // An unwound event that is left without a window gets one when its ring's size is known.
  static void set_stacks(PlannedEvent& event, const CallGraph& graph) {
    perf_event_attr& attr = event.spec.attr;
    event.stacks = graph.source;
    if (graph.source == StackSource::None) return;
    attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
    if (graph.source == StackSource::FramePointers) {
      attr.sample_max_stack = graph.size.value_or(0);
    } else if (graph.source == StackSource::BranchRecords) {
      if (attr.branch_sample_type != 0) fail_usage("--call-graph lbr cannot go with -b or -j");
      attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
      attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
                                PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES |
                                PERF_SAMPLE_BRANCH_HW_INDEX;
    } else {
      const uint64_t usual = graph.source == StackSource::Memory ? kUsualMemoryCopy : 0;
      attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
      attr.sample_regs_user = unwind::machine_for(kHostArchitecture)->register_mask();
      attr.sample_stack_user = (graph.size.value_or(usual) + 7) / 8 * 8;
      attr.exclude_callchain_user = 1;
    }
  }

  PlannedEvent& add_own_event(const char* name, Channel channel, bool starts_enabled) {
    PlannedEvent& event = plan_.events.emplace_back();
    event.spec.name = name;
    event.channel = channel;
    if (channel != Channel::Tasks) event.cgroup = options_.target.cgroup_of(0);
    set_common_fields(event.spec, starts_enabled);
    perf_event_attr& attr = event.spec.attr;
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = PERF_COUNT_SW_DUMMY;
    attr.sample_period = 1;
    attr.exclude_kernel = attr.exclude_hv = 1;
    return event;
  }

  void add_task_event() {
    perf_event_attr& attr = add_own_event("process events", Channel::Tasks, true).spec.attr;
    attr.mmap = attr.mmap2 = attr.build_id = attr.comm = attr.comm_exec = attr.task = 1;
    attr.ksymbol = 1;
    attr.mmap_data = options_.data_addresses;
    attr.disabled = follows_workload_;
  }

  void add_switch_event() {
    add_own_event("context switches", Channel::Switches, options_.starts_enabled)
        .spec.attr.context_switch = 1;
  }

  void add_wait_stack_event() {
    PlannedEvent& event =
        add_own_event("waiting stacks", Channel::WaitStacks, options_.starts_enabled);
    set_stacks(event, {StackSource::Unwound, kWaitStackWindow});
    perf_event_attr& attr = event.spec.attr;
    attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
    attr.exclude_kernel = 0;
    attr.sample_type &= ~uint64_t{PERF_SAMPLE_CALLCHAIN};
  }

  void size_rings() {
    constexpr RingSizes kUsual{{0, 512 << 10, 512 << 10, 2048 << 10}};
    uint64_t rate = 0;
    uint64_t largest_copy = 0;
    for (const PlannedEvent& event : plan_.events) {
      plan_.rings[event.channel] = kUsual[event.channel];
      if (event.channel != Channel::Samples) continue;
      rate += rate_of(event.spec.attr);
      largest_copy = std::max<uint64_t>(
          largest_copy, lacks_window(event) ? kLargestWindow : event.spec.attr.sample_stack_user);
    }
    plan_.rings[Channel::Samples] = ring_bytes_wanted(rate, largest_copy + kSampleWithoutStack);
    plan_.rings = fit_rings(system_, plan_.rings);
    if (options_.ring_bytes) plan_.rings[Channel::Samples] = *options_.ring_bytes;

    for (PlannedEvent& event : plan_.events) {
      perf_event_attr& attr = event.spec.attr;
      const uint64_t ring = plan_.rings[event.channel];
      if (lacks_window(event)) attr.sample_stack_user = stack_window_for(rate, ring);
      if (attr.sample_stack_user + kSampleWithoutStack >= ring) {
        fail_usage("a ring of {} bytes cannot hold a sample; give -m a larger size", ring);
      }
      attr.watermark = 1;
      attr.wakeup_watermark = ring / 4;
    }
  }

  static bool lacks_window(const PlannedEvent& event) {
    return event.stacks == StackSource::Unwound && event.spec.attr.sample_stack_user == 0;
  }

  const host::System& system_;
  const SamplingOptions& options_;
  bool follows_workload_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const host::System& system, const SamplingOptions& options, bool follows_workload) {
  return Planner(system, options, follows_workload).make();
}

}  // namespace hotline::capture
