#include "gpu/live/pmu_source.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "gpu/live/cards.h"
#include "host/perf_event.h"
#include "host/pmu.h"

namespace hotline::gpu::live {
namespace {

constexpr std::string_view kIntegratedAddress = "0000:00:02.0";
constexpr uint64_t kMaxGts = 4;
constexpr uint64_t kMaxEngineInstances = 16;

using Terms = std::vector<std::pair<std::string_view, uint64_t>>;

struct Figure {
  enum class Kind : uint8_t {
    PerSecond,  // The increase times `scale`, for each second.
    Share,      // The increase as a percentage of the next event's.
    Level,      // Each read adds the present value.
  };

  Quantity quantity;
  Kind kind = Kind::PerSecond;
  double scale = 1;
  size_t event = 0;
};

// One group of events, so that one call reads them all at one instant.
class EventGroup : public Source {
 public:
  EventGroup(host::Pmu pmu, std::string device)
      : pmu_(std::move(pmu)), device_(std::move(device)) {}

  const host::Pmu& pmu() const { return pmu_; }
  bool has(std::string_view part_of_name) const {
    return std::ranges::any_of(figures_, [&](const Figure& figure) {
      return figure.quantity.name.find(part_of_name) != std::string::npos;
    });
  }
  std::string why_empty(const host::System& system) const {
    return host::explain_open_failure(system, failed_attr_, scope(), failure_);
  }
  bool empty() const { return figures_.empty(); }

  // Opens the figure's events. False if the PMU or the device lacks one.
  bool add(std::string name, std::string unit, Figure::Kind kind, double scale,
           std::initializer_list<std::string_view> aliases, const Terms& terms = {}) {
    const size_t first = events_.size();
    if (!std::ranges::all_of(aliases, [&](std::string_view alias) { return open(alias, terms); })) {
      events_.resize(first);
      return false;
    }
    const SeriesRole role = name.ends_with(" busy") ? SeriesRole::EngineBusy : SeriesRole::Other;
    figures_.push_back({{device_, std::move(name), std::move(unit), role}, kind, scale, first});
    return true;
  }

  void read(const Poll& poll, Tracks& tracks) override {
    // The number of events, the time enabled, and then each count.
    std::vector<uint64_t> now(events_.size() + 2);
    const size_t size = now.size() * sizeof now[0];
    if (::read(events_[0].get(), now.data(), size) != static_cast<ssize_t>(size)) now.clear();
    const std::vector<uint64_t> before = std::exchange(last_, now);
    if (before.empty() || now.empty() || now[1] <= before[1]) return;
    const auto increase = [&](size_t index) {
      return static_cast<double>(now[index] - std::min(now[index], before[index]));
    };
    for (const Figure& figure : figures_) {
      double value = increase(figure.event + 2);
      if (figure.kind == Figure::Kind::PerSecond) value *= figure.scale * 1e9 / increase(1);
      if (figure.kind == Figure::Kind::Share) {
        if (increase(figure.event + 3) == 0) continue;
        value *= 100 / increase(figure.event + 3);
      }
      tracks.add(figure.quantity,
                 poll.reading(figure.quantity.unit == "%" ? std::min(value, 100.0) : value));
    }
  }

 private:
  host::EventScope scope() const {
    const bool has_cpu = pmu_.cpus() && !pmu_.cpus()->empty();
    return {.cpu = has_cpu ? static_cast<int>(pmu_.cpus()->front()) : 0,
            .group_fd = events_.empty() ? -1 : events_[0].get()};
  }

  bool open(std::string_view name, const Terms& terms) {
    const std::optional<host::PmuAlias> alias = pmu_.alias(name);
    if (!alias) return false;
    perf_event_attr attr{};
    pmu_.apply(attr, *alias);
    for (const auto& [term, value] : terms) {
      if (!pmu_.set_term(attr, term, value)) return false;
    }
    attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED;
    Descriptor event = host::open_perf_event(attr, scope());
    if (!event) {
      failure_ = errno;
      failed_attr_ = attr;
      return false;
    }
    events_.push_back(std::move(event));
    return true;
  }

  host::Pmu pmu_;
  std::string device_;
  std::vector<Descriptor> events_;
  std::vector<Figure> figures_;
  std::vector<uint64_t> last_;
  int failure_ = ENOENT;
  perf_event_attr failed_attr_{};
};

void add_i915_figures(EventGroup& group) {
  constexpr double kNanosToPercent = 1e-7;
  for (const std::string& alias : group.pmu().alias_names()) {
    const auto add = [&](std::string name, std::string unit, double scale) {
      group.add(std::move(name), std::move(unit), Figure::Kind::PerSecond, scale, {alias});
    };
    // "rcs0-busy", "actual-frequency-gt1"
    const size_t dash = alias.find('-');
    const std::string first = alias.substr(0, dash);
    const std::string rest = alias.substr(dash + 1);
    const std::string gt = alias.substr(std::min(alias.find("-gt"), alias.size()));
    if (rest == "busy" || rest == "sema" || rest == "wait")
      add(fmt::format("{} {}", first, rest), "%", kNanosToPercent);
    if (rest.starts_with("frequency")) add(fmt::format("frequency{} {}", gt, first), "MHz", 1);
    if (first == "rc6") add("rc6" + gt, "%", kNanosToPercent);
    if (alias == "interrupts") add(alias, "irq/s", 1);
  }
}

// Its events take the GT and the engine as terms, and sysfs does not say which exist.
void add_xe_figures(EventGroup& group) {
  using enum Figure::Kind;
  constexpr std::string_view kClasses[] = {"rcs", "bcs", "vcs", "vecs", "ccs"};
  constexpr double kMillisToPercent = 0.1;
  for (uint64_t gt = 0; gt < kMaxGts; ++gt) {
    const std::string suffix = gt == 0 ? "" : fmt::format("-gt{}", gt);
    for (uint64_t engine_class = 0; engine_class < std::size(kClasses); ++engine_class) {
      for (uint64_t instance = 0; instance < kMaxEngineInstances; ++instance) {
        if (!group.add(
                fmt::format("{}{}{} busy", kClasses[engine_class], instance, suffix), "%", Share, 1,
                {"engine-active-ticks", "engine-total-ticks"},
                {{"gt", gt}, {"engine_class", engine_class}, {"engine_instance", instance}})) {
          break;
        }
      }
    }
    group.add("frequency" + suffix + " actual", "MHz", Level, 1, {"gt-actual-frequency"},
              {{"gt", gt}});
    group.add("frequency" + suffix + " requested", "MHz", Level, 1, {"gt-requested-frequency"},
              {{"gt", gt}});
    group.add("rc6" + suffix, "%", PerSecond, kMillisToPercent, {"gt-c6-residency"}, {{"gt", gt}});
  }
}

std::unique_ptr<EventGroup> open_rapl(const host::System& system, const std::string& device) {
  const std::optional<host::Pmu> pmu = host::Pmu::find(system, "power");
  if (!pmu) return nullptr;
  auto group = std::make_unique<EventGroup>(*pmu, device);
  for (const auto& [name, event] :
       {std::pair("power GPU", "energy-gpu"), {"power Package", "energy-pkg"}}) {
    if (const auto alias = pmu->alias(event))
      group->add(name, "W", Figure::Kind::PerSecond, alias->scale, {event});
  }
  return group->empty() ? nullptr : std::move(group);
}

}  // namespace

std::vector<PmuSource> open_pmu_sources(const host::System& system,
                                        std::vector<std::string>& notes) {
  std::vector<PmuSource> sources;
  for (const std::string& name : host::Pmu::names(system)) {
    // "i915" is the integrated GPU; the others are like "xe_0000_03_00.0".
    const std::string driver = name.substr(0, name.find('_'));
    if (driver != "i915" && driver != "xe") continue;
    std::string address(name == driver ? kIntegratedAddress
                                       : std::string_view(name).substr(driver.size() + 1));
    std::ranges::replace(address, '_', ':');
    const std::string device = device_name(driver, address);
    const std::optional<host::Pmu> pmu = host::Pmu::find(system, name);
    if (!pmu) continue;
    auto group = std::make_unique<EventGroup>(*pmu, device);
    driver == "xe" ? add_xe_figures(*group) : add_i915_figures(*group);
    if (group->empty()) {
      notes.push_back(fmt::format(
          "the load of {} is the sum of its processes', as its PMU cannot be opened: {}", device,
          group->why_empty(system)));
      continue;
    }
    sources.push_back({device, group->has(" busy"), group->has("frequency"), std::move(group)});
    if (address != kIntegratedAddress) continue;
    if (auto power = open_rapl(system, device))
      sources.push_back({device, false, false, std::move(power)});
  }
  return sources;
}

}  // namespace hotline::gpu::live
