#include "gpu/live/sensor_source.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotline::gpu::live {
namespace {

struct Sensor {
  std::string path;
  Quantity quantity;
  double scale = 1;
  bool is_total = false;  // It grows, and its rate per second is wanted.
  std::optional<int64_t> last;
};

class SensorSource : public Source {
 public:
  SensorSource(const host::System& system, const Card& card, bool with_frequency)
      : system_(system), device_(card.name()), folder_(card.folder() + "/device") {
    if (with_frequency) add_frequencies(card);
    for (const std::string& name : system.list(folder_ + "/hwmon")) {
      const std::string monitor = fmt::format("{}/hwmon/{}/", folder_, name);
      add(monitor + "freq1_input", "frequency actual", "MHz", 1e-6);
      add(monitor + "energy1_input", "power", "W", 1e-6, true);
      add(monitor + "energy2_input", "power", "W", 1e-6, true);  // xe's package, without the card.
      add(monitor + "power1_average", "power", "W", 1e-6);
      add(monitor + "power1_input", "power", "W", 1e-6);
      add(monitor + "temp1_input", "temperature", "C", 1e-3);
      add(monitor + "temp2_input", "temperature", "C", 1e-3);  // xe has no first.
    }
    add(folder_ + "/gpu_busy_percent", "load", "%", 1);
    add(folder_ + "/mem_info_vram_used", "vram memory used", "MiB", 1 / kMebibyte);
    add(folder_ + "/mem_info_gtt_used", "gtt memory used", "MiB", 1 / kMebibyte);
  }

  void read(const Poll& poll, Tracks& tracks) override {
    if (sensors_.empty() || (!poll.details_begin && !poll.is_first())) return;
    // Reading a sensor would wake a card that sleeps.
    const bool is_asleep = system_.text(folder_ + "/power/runtime_status") == "suspended";
    for (Sensor& sensor : sensors_) {
      const auto now = is_asleep ? std::nullopt : system_.number(sensor.path);
      const auto before = std::exchange(sensor.last, now);
      if (!now || poll.is_first() || (sensor.is_total && (!before || *before > *now))) continue;
      Reading reading = poll.detail(static_cast<double>(*now) * sensor.scale);
      const Time length = reading.end - reading.begin;
      if (sensor.is_total) {
        reading.value =
            static_cast<double>(*now - *before) * sensor.scale * 1e9 / static_cast<double>(length);
      }
      sensor.quantity.resolution = poll.detail_period;
      tracks.add(sensor.quantity, reading);
    }
  }

 private:
  // The first file that exists for a name is the one that is read.
  void add(std::string path, std::string name, std::string unit, double scale,
           bool is_total = false) {
    const auto has_name = [&](const Sensor& sensor) { return sensor.quantity.name == name; };
    if (std::ranges::any_of(sensors_, has_name) || !system_.exists(path)) return;
    sensors_.push_back(
        {std::move(path), {device_, std::move(name), std::move(unit)}, scale, is_total});
  }

  void add_frequencies(const Card& card) {
    add(card.folder() + "/gt_act_freq_mhz", "frequency actual", "MHz", 1);
    add(card.folder() + "/gt_cur_freq_mhz", "frequency requested", "MHz", 1);
    for (const int32_t tile : system_.list_numbered(folder_, "tile")) {
      for (const int32_t gt :
           system_.list_numbered(fmt::format("{}/tile{}", folder_, tile), "gt")) {
        const std::string files = fmt::format("{}/tile{}/gt{}/freq0/", folder_, tile, gt);
        const std::string name = gt == 0 ? "frequency" : fmt::format("frequency-gt{}", gt);
        add(files + "act_freq", name + " actual", "MHz", 1);
        add(files + "cur_freq", name + " requested", "MHz", 1);
      }
    }
    for (const std::string& name : system_.list(folder_ + "/devfreq")) {
      add(fmt::format("{}/devfreq/{}/cur_freq", folder_, name), "frequency actual", "MHz", 1e-6);
    }
  }

  host::System system_;
  std::string device_;
  std::string folder_;
  std::vector<Sensor> sensors_;
};

}  // namespace

std::unique_ptr<Source> make_sensor_source(const host::System& system, const Card& card,
                                           bool with_frequency) {
  return std::make_unique<SensorSource>(system, card, with_frequency);
}

}  // namespace hotline::gpu::live
