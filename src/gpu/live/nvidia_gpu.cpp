#include "gpu/live/nvidia_gpu.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <span>
#include <utility>

#include "gpu/live/process_loads.h"

namespace hotline::gpu::live {
namespace {

constexpr Time kMicrosecond = 1000;
// NVML documents its windows as up to this long, for a load that it is asked for and for power.
constexpr Time kLongestWindow = kNanosPerSecond;

// NVML stamps its samples with the time of day.
struct WallClock {
  Time now = 0;
  uint64_t wall_nanos =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();

  // Zero for an instant before our clock began; never in the future.
  Time time_of(uint64_t wall_micros) const {
    const uint64_t age = wall_nanos - std::min(wall_nanos, wall_micros * kMicrosecond);
    return now - std::min(now, age);
  }
};

// One of the driver's buffers. Each sample covers the time since the one before it.
struct SampleStream {
  int type = 0;
  Quantity quantity;
  uint32_t nvml::Utilization::* fallback = nullptr;  // To ask for, where there is no buffer.
  Time period = 0;                                   // Zero until the buffer has shown it.
  uint64_t last_micros = 0;
  Time covered_until = 0;
};

struct Context {
  Process process;
  uint64_t bytes = 0;
};
using Contexts = std::map<uint32_t, Context>;

class Gpu : public Source {
 public:
  Gpu(const nvml::Library& library, const host::System& system, nvml::Handle handle,
      std::string name)
      : library_(library), system_(system), handle_(handle), name_(std::move(name)) {
    constexpr SeriesRole kBusy = SeriesRole::EngineBusy;
    streams_ = {
        {nvml::kGpuSamples, {name_, "gpu busy", "%", kBusy}, &nvml::Utilization::gpu},
        {nvml::kEncoderSamples, {name_, "encoder busy", "%", kBusy}},
        {nvml::kDecoderSamples, {name_, "decoder busy", "%", kBusy}},
        {nvml::kMemorySamples, {name_, "memory activity", "%"}, &nvml::Utilization::memory}};
  }

  void read(const Poll& poll, Tracks& tracks) override {
    const WallClock clock{poll.end};
    if (poll.is_first()) {
      for (SampleStream& stream : streams_) stream.covered_until = poll.end;
      process_micros_ = clock.wall_nanos / kMicrosecond;
      processes_until_ = poll.end;
      contexts_ = list_contexts();
      return;
    }
    // The buffers keep many seconds, so there is no hurry.
    if (!poll.details_begin) return;
    for (SampleStream& stream : streams_) read_stream(poll, clock, stream, tracks);
    read_levels(poll, tracks);
    read_processes(poll, clock, tracks);
  }

 private:
  void read_stream(const Poll& poll, const WallClock& clock, SampleStream& stream, Tracks& tracks) {
    Time& period = stream.period;

    int type = 0;
    std::vector<nvml::Sample> samples;
    nvml::fetch(samples, [&](nvml::Sample* items, uint32_t* count) {
      return library_.samples(handle_, stream.type, period == 0 ? 0 : stream.last_micros, &type,
                              count, items);
    });
    std::erase_if(samples, [](const nvml::Sample& sample) { return sample.wall_micros == 0; });
    std::ranges::sort(samples, {}, &nvml::Sample::wall_micros);
    if (type != nvml::kUnsignedIntValue) samples.clear();
    if (period == 0) period = period_of(samples, clock);
    if (period == 0) return ask_for_load(poll, stream, tracks);
    if (stream.quantity.resolution == 0) stream.quantity.resolution = period;
    for (const nvml::Sample& sample : samples) {
      const Time end = clock.time_of(sample.wall_micros);
      stream.last_micros = sample.wall_micros;
      if (end <= stream.covered_until) continue;
      const bool follows = end - stream.covered_until <= period * 3;
      tracks.add(stream.quantity, {follows ? stream.covered_until : end - period, end,
                                   static_cast<double>(sample.value)});
      stream.covered_until = end;
    }
  }

  // Zero if there are too few, or if they are not stamped with our time of day.
  static Time period_of(std::span<const nvml::Sample> samples, const WallClock& clock) {
    if (samples.size() < 2) return 0;
    const auto age =
        static_cast<int64_t>(clock.wall_nanos - samples.back().wall_micros * kMicrosecond);
    if (std::cmp_greater(std::llabs(age), 2 * kLongestWindow)) return 0;
    std::vector<Time> steps;
    for (size_t i = 1; i < samples.size(); ++i) {
      steps.push_back((samples[i].wall_micros - samples[i - 1].wall_micros) * kMicrosecond);
    }
    return median(std::move(steps));
  }

  void ask_for_load(const Poll& poll, SampleStream& stream, Tracks& tracks) const {
    nvml::Utilization load{};
    if (stream.fallback == nullptr || library_.utilization(handle_, &load) != nvml::Success) return;
    stream.quantity.resolution = std::max(kLongestWindow, poll.detail_period);
    tracks.add(stream.quantity, poll.detail(load.*stream.fallback));
    stream.covered_until = poll.end;
  }

  void read_levels(const Poll& poll, Tracks& tracks) const {
    const auto add = [&](const char* name, const char* unit, double value, Time window = 0) {
      const Time resolution = std::max(window, poll.detail_period);
      tracks.add({name_, name, unit, SeriesRole::Other, std::nullopt, resolution},
                 poll.detail(value));
    };
    uint32_t value = 0;
    if (library_.megahertz(handle_, nvml::kGraphicsClock, &value) == nvml::Success)
      add("frequency actual", "MHz", value);
    if (library_.megahertz(handle_, nvml::kMemoryClock, &value) == nvml::Success)
      add("memory frequency", "MHz", value);
    if (library_.milliwatts(handle_, &value) == nvml::Success)
      add("power", "W", value / 1e3, kLongestWindow);
    if (nvml::TemperatureV1 die; library_.temperature(handle_, &die) == nvml::Success) {
      add("temperature", "C", die.degrees);
    } else if (library_.older_temperature(handle_, nvml::kDieTemperature, &value) ==
               nvml::Success) {
      add("temperature", "C", value);
    }
    if (nvml::MemoryV2 memory; library_.memory_v2(handle_, &memory) == nvml::Success) {
      add("memory used", "MiB", static_cast<double>(memory.used) / kMebibyte);
    } else if (nvml::MemoryV1 older{}; library_.memory_v1(handle_, &older) == nvml::Success) {
      add("memory used", "MiB", static_cast<double>(older.used) / kMebibyte);
    }
  }

  // The processes that have a context, with their memory if the driver tells it.
  Contexts list_contexts() const {
    Contexts contexts;  // A process can be in both lists, with one figure.
    for (const nvml::ProcessList& list :
         {library_.compute_processes, library_.graphics_processes}) {
      std::vector<nvml::ProcessInfo> processes;
      nvml::fetch(processes, [&](nvml::ProcessInfo* items, uint32_t* count) {
        return list(handle_, count, items);
      });
      for (const nvml::ProcessInfo& info : processes)
        contexts[info.pid] = {process_of(info.pid), info.used_bytes};
    }
    return contexts;
  }

  // The name is remembered, because the last sample of a process arrives after its end.
  Process process_of(uint32_t pid) const {
    if (const auto known = contexts_.find(pid); known != contexts_.end())
      return known->second.process;
    return {static_cast<int32_t>(pid),
            system_.text(fmt::format("/proc/{}/comm", pid)).value_or("")};
  }

  // The driver gives each process's mean over its samples since the given time, and may leave out
  // a process that did nothing.
  void read_process_load(const Poll& poll, const WallClock& clock, const Contexts& present,
                         Tracks& tracks) {
    std::vector<nvml::ProcessSample> samples;
    const nvml::Status status =
        nvml::fetch(samples, [&](nvml::ProcessSample* items, uint32_t* count) {
          return library_.process_samples(handle_, items, count, process_micros_);
        });
    if (status != nvml::Success && status != nvml::NotFound) return;
    const SampleStream& device = streams_[0];
    uint64_t newest = device.period != 0 ? device.last_micros
                                         : (clock.wall_nanos - kLongestWindow) / kMicrosecond;
    std::map<uint32_t, nvml::ProcessSample> loads;
    for (const auto& [pid, context] : present) {
      if (contexts_.contains(pid)) loads[pid] = {};
    }
    for (const nvml::ProcessSample& sample : samples) {
      if (sample.pid == 0 || sample.wall_micros <= process_micros_) continue;
      loads[sample.pid] = sample;
      newest = std::max(newest, sample.wall_micros);
    }
    const Time end = clock.time_of(newest);
    if (newest <= process_micros_ || end <= processes_until_) return;
    process_micros_ = newest;
    const Time begin = std::exchange(processes_until_, end);
    for (const auto& [pid, load] : loads) {
      // A new process's mean leaves out the samples before it came; only the last is surely in it.
      const bool is_new = !contexts_.contains(pid) && device.period != 0;
      Reading reading{is_new ? end - std::min(end - begin, device.period) : begin, end};
      Quantity quantity{name_,
                        "",
                        "%",
                        SeriesRole::EngineBusy,
                        process_of(pid),
                        std::max(kLongestWindow, poll.detail_period)};
      for (const auto& [name, percent] : {std::pair("gpu busy", load.gpu),
                                          {"encoder busy", load.encoder},
                                          {"decoder busy", load.decoder}}) {
        quantity.name = name;
        reading.value = percent;
        if (percent <= 100) loads_.add(quantity, reading, quantity.name == "gpu busy", tracks);
      }
    }
    loads_.forget_old(end);
  }

  void read_processes(const Poll& poll, const WallClock& clock, Tracks& tracks) {
    Contexts present = list_contexts();
    read_process_load(poll, clock, present, tracks);
    contexts_ = std::move(present);
    for (const auto& [pid, context] : contexts_) {
      if (context.bytes == nvml::kValueNotAvailable) continue;
      tracks.add(
          {name_, "memory used", "MiB", SeriesRole::Other, context.process, poll.detail_period},
          poll.detail(static_cast<double>(context.bytes) / kMebibyte));
    }
  }

  const nvml::Library& library_;
  const host::System& system_;
  nvml::Handle handle_;
  std::string name_;
  std::vector<SampleStream> streams_;
  uint64_t process_micros_ = 0;
  Time processes_until_ = 0;
  Contexts contexts_;  // By pid, as of the last poll.
  ProcessLoads loads_;
};

}  // namespace

std::unique_ptr<Source> make_nvidia_gpu(const nvml::Library& library, const host::System& system,
                                        nvml::Handle handle, std::string name) {
  return std::make_unique<Gpu>(library, system, handle, std::move(name));
}

}  // namespace hotline::gpu::live
