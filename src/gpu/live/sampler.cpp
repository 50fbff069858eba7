#include "gpu/live/sampler.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/live/cards.h"
#include "gpu/live/client_source.h"
#include "gpu/live/nvidia_source.h"
#include "gpu/live/pmu_source.h"
#include "gpu/live/sensor_source.h"

namespace hotline::gpu::live {

Sampler::Sampler(const host::System& system, const SamplerOptions& options) : options_(options) {
  ClientSourceOptions clients;
  std::set<std::string> with_frequency;
  for (PmuSource& pmu : open_pmu_sources(system, notes_)) {
    if (pmu.has_engines) clients.measured_elsewhere.insert(pmu.device);
    if (pmu.has_frequency) with_frequency.insert(pmu.device);
    if (std::ranges::find(devices_, pmu.device) == devices_.end()) devices_.push_back(pmu.device);
    sources_.push_back(std::move(pmu.source));
  }
  for (const Card& card : list_cards(system)) {
    // NVIDIA's driver has a render node, but tells nothing through it.
    if (!card.render_node || card.driver == "nvidia") continue;
    const std::string name = card.name();
    if (std::ranges::find(devices_, name) == devices_.end()) devices_.push_back(name);
    sources_.push_back(make_sensor_source(system, card, !with_frequency.contains(name)));
    if (!clients.measured_elsewhere.contains(name) && !sees_every_process(system)) {
      notes_.push_back(fmt::format(
          "the load of {} leaves out other users and containers; to see them, use sudo on the host",
          name));
    }
    if (const std::string path = card.folder() + "/device/profiling"; system.number(path) == 0) {
      clients.not_counting.insert(name);
      notes_.push_back(
          fmt::format("{} counts no engine time; to turn that on: echo {} | sudo tee {}", name,
                      card.driver == "panthor" ? 3 : 1, path));
    }
  }
  // A container can have the devices without their folders in sysfs, and so can another root.
  const bool is_unlisted = !system.exists("/sys/class/drm") && system.exists("/dev/dri");
  if (!devices_.empty() || is_unlisted || !system.path("").empty()) {
    sources_.push_back(make_client_source(system, std::move(clients)));
  }
  if (auto nvidia = open_nvidia_source(system, devices_, notes_))
    sources_.push_back(std::move(nvidia));
}

std::vector<Track> Sampler::poll(Time now, bool is_last) {
  if (last_poll_ && now <= *last_poll_) return {};
  Poll poll{last_poll_.value_or(now), now, std::nullopt,
            std::max(options_.period, options_.detail_period)};
  last_poll_ = now;
  if (poll.is_first()) {
    last_details_ = now;
  } else if (is_last || now - last_details_ + options_.period / 2 >= options_.detail_period) {
    poll.details_begin = std::exchange(last_details_, now);
  }
  Tracks tracks;
  for (const std::unique_ptr<Source>& source : sources_) source->read(poll, tracks);
  std::vector<Track> taken = tracks.take();
  for (Track& track : taken) {
    if (track.quantity.resolution == 0) track.quantity.resolution = options_.period;
  }
  return taken;
}

}  // namespace hotline::gpu::live
