#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "base/error.h"
#include "gpu/record/oa_unit.h"
#include "gpu/record/xe_interface.h"

namespace hotline::gpu::record {
namespace {

constexpr size_t kReportsPerRead = 512;

// IGT's record, with all cores in one slice.
oa::Topology flat_topology(uint64_t cores, uint64_t eus) {
  const auto core_count = static_cast<uint16_t>(std::bit_width(cores));
  const auto eu_count = static_cast<uint16_t>(std::bit_width(eus));
  const auto core_bytes = static_cast<uint16_t>((core_count + 7) / 8);
  const auto eu_bytes = static_cast<uint16_t>((eu_count + 7) / 8);
  const oa::TopologyHeader header{
      0, 1, core_count, eu_count, 1, core_bytes, static_cast<uint16_t>(1 + core_bytes), eu_bytes};
  std::string record(as_text(bytes_of(header)));
  record.append(1, '\1').append(as_text(bytes_of(cores).first(core_bytes)));
  for (uint16_t core = 0; core < core_count; ++core)
    record.append(as_text(bytes_of(eus).first(eu_bytes)));
  return oa::Topology(as_bytes(record));
}

struct ListedUnit : xe::Unit {
  std::optional<xe::Engine> engine;  // Its first.
};

// A unit without engines is timed by one of its GT. Before drivers named that, it was the media GT.
xe::Engine engine_for(const ListedUnit& unit, std::span<const ListedUnit> all) {
  if (unit.engine) return *unit.engine;
  for (const ListedUnit& other : all) {
    if (!other.engine) continue;
    const bool tells_gt = (unit.capabilities & xe::kTellsGt) != 0;
    if (tells_gt ? other.engine->gt == unit.gt : other.type == xe::kMediaUnit) return *other.engine;
  }
  fail("OA unit {} has no engine whose clock could be read", unit.id);
}

class XeUnit : public OaUnit {
 public:
  XeUnit(const host::System& system, const live::Card& card)
      : OaUnit(system, card, oa::Driver::Xe) {
    const std::vector<std::byte> config = query(xe::kConfigQuery);
    ByteReader reader(config, "the driver's configuration");
    reader.skip(8);
    const uint64_t identity = reader.u64();
    identify(identity & 0xffff, identity >> 16 & 0xff);
    read_topology();
  }

  // The driver gives bare reports, and tells of a loss by failing once.
  bool read_records(std::string& records) override {
    block_.resize(layout_->size * kReportsPerRead);
    const ssize_t size = TEMP_FAILURE_RETRY(::read(stream_.get(), block_.data(), block_.size()));
    if (size < 0 && errno == EIO) {
      xe::StreamStatus status;
      if (::ioctl(stream_.get(), xe::kStatusRequest, &status) < 0) fail_to("read the OA status of");
      if ((status.bits & xe::kReportLost) != 0) append_record(records, oa::kReportLostRecord, {});
      if ((status.bits & xe::kBufferOverflow) != 0)
        append_record(records, oa::kBufferLostRecord, {});
      return status.bits != 0;
    }
    if (size < 0 && errno != EAGAIN) fail_to("read the OA stream of");
    ByteReader reports(Bytes(block_).first(std::max<ssize_t>(size, 0)), "the OA stream");
    while (!reports.empty()) append_record(records, oa::kSampleRecord, reports.take(layout_->size));
    return size > 0;
  }

  oa::Correlation correlate(clockid_t clock) override {
    xe::EngineCycles cycles{engine_, clock};
    xe::DeviceQuery request{0, xe::kEngineCyclesQuery, sizeof cycles,
                            reinterpret_cast<uintptr_t>(&cycles)};
    if (control(xe::kDeviceQueryRequest, &request) < 0) fail_to("read the clock of");
    return {cycles.cpu_nanos + cycles.nanos_taken / 2, cycles.ticks};
  }

 private:
  // The first call gives the size.
  std::vector<std::byte> query(uint32_t which) const {
    xe::DeviceQuery request{.query = which};
    std::vector<std::byte> answer;
    for (int call = 0; call < 2; ++call) {
      answer.resize(request.size);
      request.data = reinterpret_cast<uintptr_t>(answer.data());
      if (control(xe::kDeviceQueryRequest, &request) < 0) fail_to("query");
    }
    return answer;
  }

  void read_topology() {
    const std::vector<std::byte> masks = query(xe::kTopologyQuery);
    uint64_t cores = 0;
    uint64_t eus = 0;
    for (ByteReader reader(masks, "the driver's topology"); !reader.empty();) {
      const auto header = reader.read<xe::TopologyMask>();
      const Bytes bytes = reader.take(header.size);
      uint64_t mask = 0;
      std::memcpy(&mask, bytes.data(), std::min(bytes.size(), sizeof mask));
      if (header.gt != 0) continue;
      if (header.type == xe::kGeometryCores || header.type == xe::kComputeCores) cores |= mask;
      if (header.type == xe::kEusPerCore || header.type == xe::kWideEusPerCore) eus |= mask;
    }
    device_.topology = flat_topology(cores, eus);
  }

  void choose_engine(bool is_media, const StreamOptions& options) override {
    if (options.engine_class || options.engine_instance || options.poll_micros) {
      fail_usage("-e, -i and -P are for i915; with xe, use --oa-unit-id");
    }
    const std::vector<ListedUnit> units = list_units();
    const auto chosen = std::ranges::find_if(units, [&](const ListedUnit& unit) {
      if (options.unit) return unit.id == *options.unit;
      return unit.engine && unit.type == (is_media ? xe::kMediaUnit : xe::kRenderUnit);
    });
    if (chosen == units.end()) fail("the GPU has no such OA unit");
    engine_ = engine_for(*chosen, units);
    use(*chosen);
  }

  std::vector<ListedUnit> list_units() const {
    const std::vector<std::byte> answer = query(xe::kOaUnitsQuery);
    ByteReader reader(answer, "the driver's list of OA units");
    reader.skip(8);
    const uint32_t count = reader.u32();
    reader.skip(4);
    std::vector<ListedUnit> units;
    while (units.size() < count) {
      ListedUnit& unit = units.emplace_back(ListedUnit{reader.read<xe::Unit>()});
      const Bytes engines = reader.take_array(unit.engine_count, sizeof(xe::Engine));
      if (!engines.empty()) unit.engine = load<xe::Engine>(engines.data());
    }
    return units;
  }

  void use(const xe::Unit& unit) {
    unit_ = unit.id;
    oa::DeviceRecord& record = device_.record;
    record.timestamp_hz = unit.timestamp_hz;
    record.engine_class = engine_.engine_class;
    record.engine_instance = engine_.instance;
    record.min_hz = frequency_in(fmt::format("device/tile0/gt{}/freq0/min_freq", engine_.gt));
    record.max_hz = frequency_in(fmt::format("device/tile0/gt{}/freq0/max_freq", engine_.gt));
  }

  int observe(uint64_t operation, const void* argument) const {
    xe::Observation request{.operation = operation,
                            .argument = reinterpret_cast<uintptr_t>(argument)};
    return control(xe::kObservationRequest, &request);
  }

  int add_config(const std::string& guid, const Registers& registers) override {
    std::vector<uint32_t> words = registers.mux;
    words.insert(words.end(), registers.boolean.begin(), registers.boolean.end());
    words.insert(words.end(), registers.flex.begin(), registers.flex.end());
    xe::Config config{.register_count = static_cast<uint32_t>(words.size() / 2),
                      .registers = reinterpret_cast<uintptr_t>(words.data())};
    guid.copy(config.guid.data(), config.guid.size());
    return observe(xe::kAddConfig, &config);
  }

  int open_stream(uint64_t config, uint64_t exponent, const StreamOptions& /*options*/) override {
    using Id = oa::ReportLayout::Id;
    const uint64_t format = layout_->id == Id::Xe2     ? xe::kXe2Format
                            : layout_->id == Id::Media ? xe::kMediaFormat
                                                       : xe::kRenderFormat;
    xe::Property chain[] = {{.key = xe::kUnitProperty, .value = unit_},
                            {.key = xe::kSampleProperty, .value = 1},
                            {.key = xe::kConfigProperty, .value = config},
                            {.key = xe::kFormatProperty, .value = format},
                            {.key = xe::kExponentProperty, .value = exponent}};
    for (size_t i = 1; i < std::size(chain); ++i)
      chain[i - 1].next = reinterpret_cast<uintptr_t>(&chain[i]);
    return observe(xe::kOpenStream, chain);
  }

  uint32_t unit_ = 0;
  xe::Engine engine_;
  std::vector<std::byte> block_;
};

}  // namespace

std::unique_ptr<OaUnit> open_xe_unit(const host::System& system, const live::Card& card) {
  return std::make_unique<XeUnit>(system, card);
}

}  // namespace hotline::gpu::record
