#include "gpu/oa/indexer.h"

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "base/parallel.h"
#include "gpu/oa/stepper.h"

namespace hotline::gpu::oa {
namespace {

// Both fit in a core's own cache. A block holds the largest record.
constexpr size_t kBlockSize = size_t{256} << 10;
constexpr size_t kOverlap = 1024;  // A report that begins in a block ends within this.
constexpr size_t kChunkSize = size_t{128} << 10;
// Up to this many, which take 10 MB, need no second reading of the file.
constexpr size_t kSpansWorthKeeping = 16'000;
constexpr uint64_t kMaxGapBetweenReports = uint64_t{256} << 20;

class Indexer {
 public:
  Indexer(const InputFile& file, Contents& contents, std::deque<KeptSpan>& kept_spans)
      : file_(file), contents_(contents), kept_spans_(kept_spans) {}

  std::vector<Chunk> run() {
    std::array<std::byte, sizeof(RecordHeader)> start{};
    contents_.device.driver = *driver_of(file_.read(0, start));
    read_blocks();
    if (contents_.layout == nullptr) fail("{} ends before it describes its GPU", file_.name());
    if (offset_ < file_.size()) {
      contents_.notes.push_back(
          fmt::format("the file is cut off or damaged at byte {}: its last {} bytes are left out",
                      offset_, file_.size() - offset_));
    }
    if (span_.stretch.intervals > 0) end_span();
    return std::move(chunks_);
  }

 private:
  // Copying the file takes twice as long as walking it, so only the walk is serial.
  void read_blocks() {
    struct Slot {
      std::vector<std::byte> buffer;
      Bytes block;
    };
    std::vector<Slot> slots(pipeline_slots());
    std::atomic<bool> has_stopped = false;
    parallel_pipeline((file_.size() + kBlockSize - 1) / kBlockSize,
                      [&](size_t index, size_t slot) {
                        if (has_stopped) return;
                        slots[slot].buffer.resize(kBlockSize + kOverlap);
                        slots[slot].block = file_.read(index * kBlockSize, slots[slot].buffer);
                      },
                      [&](size_t index, size_t slot) {
                        auto& [buffer, block] = slots[slot];
                        const uint64_t begin = index * kBlockSize;
                        const uint64_t end = std::min(begin + kBlockSize, file_.size());
                        if (has_stopped || offset_ >= end) return;
                        if (offset_ - begin < block.size())
                          read_block(block.subspan(offset_ - begin));
                        // The next record is longer than the overlap, or damaged.
                        if (offset_ < end) has_stopped = !read_block(file_.read(offset_, buffer));
                      });
  }

  // False if it holds no whole record, or a damaged one.
  bool read_block(Bytes block) {
    const bool is_sound = read_records(block);
    // Its buffer is used again, but the next interval begins with its last report.
    if (previous_ != nullptr && previous_ != kept_report_.data()) {
      kept_report_.assign(previous_, previous_ + contents_.layout->size);
      previous_ = kept_report_.data();
    }
    return is_sound;
  }

  bool read_records(Bytes block) {
    const uint64_t start = offset_;
    while (block.size() >= sizeof(RecordHeader)) {
      const auto header = load<RecordHeader>(block.data());
      if (header.size < sizeof header) return false;
      if (header.size > block.size()) break;
      const Bytes payload = block.subspan(sizeof header, header.size - sizeof header);
      if (!(header.type == kSampleRecord ? read_report(payload)
                                         : read_other(header.type, payload))) {
        return false;
      }
      block = block.subspan(header.size);
      offset_ += header.size;
    }
    return offset_ > start;
  }

  bool read_other(uint32_t type, Bytes payload) {
    const auto is = [&](Extra extra) {
      return type == record_type(contents_.device.driver, extra);
    };
    if (type == kReportLostRecord || type == kBufferLostRecord) {
      ++(type == kReportLostRecord ? contents_.lost_reports : contents_.lost_buffers);
      ++pending_losses_;
    } else if (is(Extra::Correlation)) {
      if (payload.size() < sizeof(Correlation)) return false;
      pending_correlation_ = contents_.correlations.size();
      contents_.correlations.push_back(load<Correlation>(payload.data()));
    } else if (is(Extra::Version)) {
      // Another recording has been appended.
      if (contents_.reports > 0) return false;
      const uint32_t version = ByteReader(payload, "the version record").u32();
      if (version != VersionRecord().version) {
        fail("{} is an OA recording of version {}; only version 1 is known", file_.name(), version);
      }
    } else if (is(Extra::Device)) {
      if (contents_.layout != nullptr) return false;
      read_device(payload);
    } else if (is(Extra::Topology)) {
      contents_.device.topology.emplace(payload);
    }
    return true;
  }

  void read_device(Bytes payload) {
    Device& device = contents_.device;
    device.record = ByteReader(payload, "the device record").read<DeviceRecord>();
    contents_.layout = ReportLayout::find(device.driver, device.record.format);
    if (contents_.layout == nullptr) {
      fail("{} has reports of OA format {}, which no metric set uses", file_.name(),
           device.record.format);
    }
    const Platform* const known = Platform::find(device.record.pci_id);
    device.platform = known != nullptr ? *known : Platform::guess(*contents_.layout, device.driver);
    stepper_.emplace(contents_);
  }

  bool read_report(Bytes payload) {
    if (contents_.layout == nullptr)
      fail("{} has reports before it describes its GPU", file_.name());
    if (payload.size() < contents_.layout->size) return false;
    const std::byte* const report = payload.data();
    contents_.last_stamp = contents_.layout->time(report);
    if (contents_.reports++ == 0) {
      contents_.first_stamp = contents_.last_stamp;
      contents_.early_correlations = contents_.correlations.size();
      pending_correlation_.reset();
      stepper_->begin(span_, report, contents_.first_stamp);
    } else {
      add_interval(report, offset_ + sizeof(RecordHeader) + payload.size());
    }
    pending_losses_ = 0;
    previous_ = report;
    previous_offset_ = offset_;
    return true;
  }

  void add_interval(const std::byte* report, uint64_t end_offset) {
    if (end_offset - previous_offset_ > kMaxGapBetweenReports) {
      fail("{} has more than 256 MiB of other records between two reports", file_.name());
    }
    if (chunks_.empty() || pending_correlation_ || chunks_.back().size >= kChunkSize) {
      const Position start{static_cast<uint64_t>(span_.stretch.end), contents_.spans,
                           span_.stretch.intervals};
      chunks_.push_back({previous_offset_, 0, start,
                         std::exchange(pending_correlation_, std::nullopt),
                         start.time + stepper_->ticks_between(previous_, report)});
    }
    chunks_.back().size = end_offset - chunks_.back().offset;
    if (span_.stretch.intervals == 0) span_chunk_ = chunks_.size() - 1;
    stepper_->step(span_, previous_, report);
    span_.stretch.losses += pending_losses_;
    if (stepper_->context(report) == span_.stretch.context) return;
    end_span();
    stepper_->begin(span_, report, span_.stretch.end);
  }

  void end_span() {
    span_.stretch.number = contents_.spans++;
    Chunk& chunk = chunks_[span_chunk_];
    if (&chunk == &chunks_.back() && contents_.spans > kSpansWorthKeeping) {
      chunk.has_other_spans = true;
      return;
    }
    if (chunk.kept_spans++ == 0) chunk.first_kept_span = kept_spans_.size();
    kept_spans_.push_back({span_, chunks_.size() - 1});
  }

  const InputFile& file_;
  Contents& contents_;
  std::deque<KeptSpan>& kept_spans_;
  std::optional<Stepper> stepper_;
  std::vector<Chunk> chunks_;
  uint64_t offset_ = 0;

  const std::byte* previous_ = nullptr;
  uint64_t previous_offset_ = 0;
  std::vector<std::byte> kept_report_;
  uint64_t pending_losses_ = 0;
  std::optional<uint32_t> pending_correlation_;

  Measured span_;
  size_t span_chunk_ = 0;
};

}  // namespace

std::vector<Chunk> index_file(const InputFile& file, Contents& contents,
                              std::deque<KeptSpan>& kept_spans) {
  return Indexer(file, contents, kept_spans).run();
}

}  // namespace hotline::gpu::oa
