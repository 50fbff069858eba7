#include "perfdata/attributes.h"

#include <algorithm>
#include <bit>

#include "base/error.h"

namespace hotline::perfdata {
namespace {

constexpr size_t kMaxEvents = 65536;
constexpr uint64_t kFieldsBeforeId =
    PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
constexpr uint64_t kSampleIdFields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                     PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                     PERF_SAMPLE_IDENTIFIER;

size_t size_of_fields(const Attribute& event, uint64_t fields) {
  return sizeof(uint64_t) * std::popcount(event.attr.sample_type & fields);
}

ByteReader read_last(Record record, size_t size) {
  const Bytes body = record.body();
  return {size <= body.size() ? body.last(size) : Bytes(), "a record"};
}

}  // namespace

Attribute::Attribute(Bytes bytes) : stored(bytes.begin(), bytes.end()) {
  if (bytes.size() < PERF_ATTR_SIZE_VER0)
    fail("an event attribute has only {} bytes", bytes.size());
  std::memcpy(&attr, bytes.data(), std::min(bytes.size(), sizeof attr));
}

void Attributes::add(Attribute attribute) {
  if (all_.size() == kMaxEvents) fail("it has more than {} events", kMaxEvents);
  for (const uint64_t id : attribute.ids) event_by_id_[id] = all_.size();
  all_.push_back(std::move(attribute));
}

size_t Attributes::event_of_id(uint64_t id) const {
  const auto found = event_by_id_.find(id);
  if (found != event_by_id_.end()) return found->second;
  // Records that the recorder made up itself have the id 0.
  return id == 0 || all_.size() == 1 ? 0 : kUnknown;
}

// Events may differ in their fields, but must agree on where the id is.
size_t Attributes::look_up_sample(Record sample) const {
  const Attribute& first = all_.front();
  if (!first.samples(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) return 0;
  ByteReader reader = sample.reader();
  if (!first.samples(PERF_SAMPLE_IDENTIFIER)) reader.skip(size_of_fields(first, kFieldsBeforeId));
  return event_of_id(reader.u64());
}

SampleId Attributes::sample_id_of(Record record) const {
  SampleId found;
  const Attribute& first = all_.front();
  if (first.attr.sample_id_all == 0) return found;
  if (first.samples(PERF_SAMPLE_IDENTIFIER)) {
    found.event = event_of_id(read_last(record, sizeof(uint64_t)).u64());
  } else if (first.samples(PERF_SAMPLE_ID)) {
    const uint64_t from_id = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    found.event = event_of_id(read_last(record, size_of_fields(first, from_id)).u64());
  }
  if (found.event == kUnknown) return {};

  const Attribute& event = all_[found.event];
  ByteReader reader = read_last(record, size_of_fields(event, kSampleIdFields));
  if (event.samples(PERF_SAMPLE_TID)) {
    found.pid = reader.read<int32_t>();
    found.tid = reader.read<int32_t>();
  }
  if (event.samples(PERF_SAMPLE_TIME)) found.time = reader.u64();
  reader.skip(size_of_fields(event, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
  if (event.samples(PERF_SAMPLE_CPU)) found.cpu = reader.u32();
  return found;
}

}  // namespace hotline::perfdata
