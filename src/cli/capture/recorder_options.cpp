#include "cli/capture/recorder_options.h"

#include "cli/capture/target_options.h"
#include "cli/common_options.h"
#include "cli/gpu_options.h"

namespace hotline::cli {

OptionTable sampling_options(capture::RecorderOptions& options) {
  capture::SamplingOptions& sampling = options.sampling;
  const auto store_frequency = [&](std::string_view value) {
    sampling.frequency =
        value == "max" ? capture::kHighestFrequency : number_value<uint32_t>(value);
  };
  const auto store_call_graph = [&](std::string_view value) {
    sampling.call_graph = capture::parse_call_graph(value);
  };
  const auto want_stacks = [&](std::string_view) {
    if (!sampling.call_graph) sampling.call_graph.emplace();
  };
  const auto store_branch_filter = [&](std::string_view value) {
    sampling.branch_filter = capture::parse_branch_filter(value);
  };
  const auto store_ring_size = [&](std::string_view value) {
    sampling.ring_bytes = capture::parse_ring_bytes(value);
  };
  const auto store_clock = [&](std::string_view value) {
    sampling.clock = capture::parse_clock(value);
  };
  const auto store_level = [&](std::string_view value) {
    constexpr int kHighestLevel = 22;
    const int level = value.empty() ? 1 : number_value<int>(value);
    if (level < 0 || level > kHighestLevel) fail_usage("{} is not a level from 0 to 22", level);
    options.compression = level == 0 ? std::nullopt : std::optional(level);
  };
  const auto store_gpu_interval = [&](std::string_view value) {
    options.gpu.interval = length_of_time(value, kNanosPerSecond / 1000);
  };
  return OptionTable{
             {"-e, --event EVENTS", "Sample these (default: cycles, or the CPU clock)",
              append_text(sampling.events)},
             {"-F, --freq HZ", "Samples a second, or max (default: 999)",
              offer("max", store_frequency)},
             {"-c, --count PERIOD", "Sample once in this many events",
              store_number(sampling.period)},
             {"-g", "Record complete stacks, also for tracepoints and with -b", want_stacks},
             {"--call-graph METHOD[,SIZE]", "unwind (the default), fp, dwarf, lbr or none",
              offer("unwind fp dwarf lbr none", store_call_graph)},
             {"-b, --branch-any", "Record the last taken branches",
              [=](std::string_view) { store_branch_filter("any"); }},
             {"-j, --branch-filter KINDS", "Record these branches, such as any_call,u",
              offer("any any_call any_ret ind_call ind_jmp call cond u k hv abort_tx in_tx no_tx "
                    "no_flags no_cycles save_type stack hw_index priv counter",
                    store_branch_filter)},
             {"-d, --data", "Record data addresses", set(sampling.data_addresses)},
         } +
         target_options(sampling.target) +
         OptionTable{
             {"-i, --no-inherit", "Leave out new threads and processes",
              set(sampling.inherit, false)},
             {"-D, --delay MS", "Start after this long; -1 waits for --control",
              store_number(options.delay_milliseconds)},
             {"--control CHANNEL", "Take commands from fd:CTL[,ACK] or fifo:CTL[,ACK]",
              store_text(options.control)},
             {"-m, --mmap-pages SIZE", "Each CPU's ring buffer, in pages or as 4M",
              store_ring_size},
             {"-k, --clockid CLOCK", "The clock of the samples (default: monotonic)",
              offer("monotonic monotonic_raw boottime realtime tai", store_clock)},
             {"-z, --compression-level[=LEVEL]", "Compress the recording with zstd", store_level},
             {"--no-gpu", "Leave out the load of GPUs", set(options.gpu.is_wanted, false)},
             {"--gpu-interval MS", "How often GPUs are read (default: 100)", store_gpu_interval},
             sysroot_option(options.gpu.system),
         };
}

}  // namespace hotline::cli
