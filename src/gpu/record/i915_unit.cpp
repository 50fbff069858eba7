#include <libdrm/i915_drm.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "gpu/record/oa_unit.h"
#include "host/clock.h"

namespace hotline::gpu::record {
namespace {

// From Linux 6.2 and 6.4, and so newer than Debian 12's header.
constexpr int kOaTimestampFrequency = 57;
constexpr uint64_t kEngineClassProperty = 9;
constexpr uint64_t kEngineInstanceProperty = 10;

constexpr uint64_t kTimestampRegister = 0x2358;
constexpr int kCorrelationAttempts = 3;

class I915Unit : public OaUnit {
 public:
  I915Unit(const host::System& system, const live::Card& card)
      : OaUnit(system, card, oa::Driver::I915) {
    const std::optional<int> pci_id = parameter(I915_PARAM_CHIPSET_ID);
    if (!pci_id) fail_to("identify");
    identify(*pci_id, std::max(parameter(I915_PARAM_REVISION).value_or(0), 0));
    device_.record.min_hz = frequency_in("gt_min_freq_mhz");
    device_.record.max_hz = frequency_in("gt_max_freq_mhz");
    device_.topology.emplace(query_topology());
  }

  bool read_records(std::string& records) override {
    const ssize_t size = TEMP_FAILURE_RETRY(::read(stream_.get(), block_.data(), block_.size()));
    if (size < 0 && errno != EAGAIN) fail_to("read the OA stream of");
    if (size > 0) records.append(block_, 0, size);
    return size > 0;
  }

  // Of a few tries, the quickest one pins the instant best.
  oa::Correlation correlate(clockid_t clock) override {
    oa::Correlation best;
    uint64_t quickest = UINT64_MAX;
    for (int attempt = 0; attempt < kCorrelationAttempts; ++attempt) {
      drm_i915_reg_read timestamp{.offset = kTimestampRegister | I915_REG_READ_8B_WA};
      const uint64_t before = host::now(clock);
      if (control(DRM_IOCTL_I915_REG_READ, &timestamp) < 0) fail_to("read the clock of");
      const uint64_t taken = host::now(clock) - before;
      if (taken < quickest) best = {before + taken / 2, timestamp.val};
      quickest = std::min(quickest, taken);
    }
    return best;
  }

 private:
  std::optional<int> parameter(int which) const {
    int value = 0;
    drm_i915_getparam request{which, &value};
    return control(DRM_IOCTL_I915_GETPARAM, &request) < 0 ? std::nullopt : std::optional(value);
  }

  // The first call gives the length. An item's failure is a negative length.
  std::vector<std::byte> query_topology() const {
    drm_i915_query_item item{.query_id = DRM_I915_QUERY_TOPOLOGY_INFO};
    drm_i915_query query{.num_items = 1, .items_ptr = reinterpret_cast<uintptr_t>(&item)};
    std::vector<std::byte> topology;
    for (int call = 0; call < 2; ++call) {
      topology.resize(item.length);
      item.data_ptr = reinterpret_cast<uintptr_t>(topology.data());
      const bool failed = control(DRM_IOCTL_I915_QUERY, &query) < 0;
      if (item.length < 0) errno = -item.length;
      if (failed || item.length < 0) fail_to("read the topology of");
    }
    return topology;
  }

  void choose_engine(bool is_media, const StreamOptions& options) override {
    if (options.unit) fail_usage("--oa-unit-id is for xe; with i915, use --engine-class");
    oa::DeviceRecord& record = device_.record;
    record.engine_class = options.engine_class.value_or(is_media ? I915_ENGINE_CLASS_VIDEO
                                                                 : I915_ENGINE_CLASS_RENDER);
    record.engine_instance = options.engine_instance.value_or(0);
    std::optional<int> hz = parameter(kOaTimestampFrequency);
    if (!hz) hz = parameter(I915_PARAM_CS_TIMESTAMP_FREQUENCY);
    if (!hz) fail_to("read the clock rate of");
    record.timestamp_hz = *hz;
  }

  int add_config(const std::string& guid, const Registers& registers) override {
    drm_i915_perf_oa_config config{};
    guid.copy(config.uuid, sizeof config.uuid);
    config.n_mux_regs = registers.mux.size() / 2;
    config.n_boolean_regs = registers.boolean.size() / 2;
    config.n_flex_regs = registers.flex.size() / 2;
    config.mux_regs_ptr = reinterpret_cast<uintptr_t>(registers.mux.data());
    config.boolean_regs_ptr = reinterpret_cast<uintptr_t>(registers.boolean.data());
    config.flex_regs_ptr = reinterpret_cast<uintptr_t>(registers.flex.data());
    return control(DRM_IOCTL_I915_PERF_ADD_CONFIG, &config);
  }

  int open_stream(uint64_t config, uint64_t exponent, const StreamOptions& options) override {
    const oa::DeviceRecord& record = device_.record;
    std::vector<std::array<uint64_t, 2>> properties = {
        {DRM_I915_PERF_PROP_SAMPLE_OA, 1},
        {DRM_I915_PERF_PROP_OA_METRICS_SET, config},
        {DRM_I915_PERF_PROP_OA_FORMAT, record.format},
        {DRM_I915_PERF_PROP_OA_EXPONENT, exponent}};
    // Older kernels refuse these, so they are given only where they differ from the default.
    if (options.poll_micros)
      properties.push_back({DRM_I915_PERF_PROP_POLL_OA_PERIOD, *options.poll_micros * 1000});
    if (record.engine_class != 0 || record.engine_instance != 0) {
      properties.push_back({kEngineClassProperty, record.engine_class});
      properties.push_back({kEngineInstanceProperty, record.engine_instance});
    }
    drm_i915_perf_open_param request{I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
                                     static_cast<uint32_t>(properties.size()),
                                     reinterpret_cast<uintptr_t>(properties.data())};
    return control(DRM_IOCTL_I915_PERF_OPEN, &request);
  }

  std::string block_ = std::string(size_t{256} << 10, '\0');
};

}  // namespace

std::unique_ptr<OaUnit> open_i915_unit(const host::System& system, const live::Card& card) {
  return std::make_unique<I915Unit>(system, card);
}

}  // namespace hotline::gpu::record
