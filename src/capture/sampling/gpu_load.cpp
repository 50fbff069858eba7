#include "capture/sampling/gpu_load.h"

#include "gpu/live/sampler.h"

namespace hotline::capture {
namespace {

constexpr Time kDetailPeriod = kNanosPerSecond / 2;

class GpuLoad : public SeriesSource {
 public:
  explicit GpuLoad(const GpuLoadOptions& options)
      : sampler_(options.system, {options.interval, kDetailPeriod}), interval_(options.interval) {}

  bool has_sources() const { return sampler_.has_sources(); }
  Time interval() const override { return interval_; }
  Measured poll(Time now, bool is_last) override {
    return {.series = gpu::to_series(sampler_.poll(now, is_last))};
  }

 private:
  gpu::live::Sampler sampler_;
  Time interval_;
};

}  // namespace

std::unique_ptr<SeriesSource> open_gpu_load(const GpuLoadOptions& options) {
  if (!options.is_wanted) return nullptr;
  auto load = std::make_unique<GpuLoad>(options);
  return load->has_sources() ? std::move(load) : nullptr;
}

}  // namespace hotline::capture
