#include "perfdata/writing/writer.h"

#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "perfdata/writing/feature_encoding.h"
#include "perfdata/writing/records.h"

namespace hotline::perfdata {
namespace {

Bytes ids_of(const Attribute& event) { return std::as_bytes(std::span(event.ids)); }

// The formats follow their record, which is how they can be larger than one.
void put_tracing_data(ByteWriter& out, Bytes formats) {
  const size_t start = begin_record(out, RecordType::TracingData);
  out.u32((formats.size() + 7) / 8 * 8);
  end_record(out, start);
  out.append(formats);
  out.pad(start);
}

}  // namespace

Writer::Writer(Destination& destination, Features features)
    : destination_(destination), features_(std::move(features)) {
  kMagic.copy(header_.magic.data(), header_.magic.size());
  for (Attribute& event : features_.described_events) event.attr.size = sizeof event.attr;
  if (features_.compression) compressor_.emplace(features_.compression->level);
  destination_.is_stream() ? begin_stream() : begin_file();
}

void Writer::begin_file() {
  const std::vector<Attribute>& events = features_.described_events;
  ByteWriter out;
  out.zeros(sizeof header_);
  for (const Attribute& event : events) out.append(ids_of(event));

  header_.size = sizeof header_;
  header_.attribute_size = sizeof(perf_event_attr) + sizeof(Section);
  header_.attributes = {out.size(), header_.attribute_size * events.size()};
  Section ids{sizeof header_, 0};
  for (const Attribute& event : events) {
    ids = {ids.offset + ids.size, ids_of(event).size()};
    out.write(event.attr);
    out.write(ids);
  }
  header_.data = {out.size(), 0};
  out.patch(0, header_);
  write_at(0, out.bytes());
  size_ = out.size();
}

void Writer::begin_stream() {
  ByteWriter out;
  out.write(header_.magic);
  out.u64(kPipeHeaderSize);
  for (const Attribute& event : features_.described_events) {
    const size_t start = begin_record(out, RecordType::Attribute);
    out.write(event.attr);
    out.append(ids_of(event));
    end_record(out, start);
  }
  for (const auto& [feature, section] : encode_features(features_)) {
    if (feature == Feature::TracingData) continue;
    const size_t start = begin_record(out, RecordType::Feature);
    out.u64(static_cast<uint64_t>(feature));
    if (out.size() - start + section.size() > kLargestRecord) {
      out.truncate(start);  // A stream has no room for it, and can be read without it.
      continue;
    }
    out.append(section.bytes());
    end_record(out, start);
  }
  if (features_.has(Feature::TracingData)) {
    put_tracing_data(out, features_.section(Feature::TracingData));
  }
  write_all(destination_.fd(), out.bytes(), destination_.name());
  size_ = out.size();
}

void Writer::commit() {
  if (pending_.empty()) return;
  if (compressor_) {
    ByteWriter packed;
    compressor_->pack(pending_.bytes(), packed);
    features_.compression->ratio = compressor_->ratio();
    pending_.clear();
    pending_.append(packed.bytes());
  }
  if (destination_.is_stream()) {
    write_all(destination_.fd(), pending_.bytes(), destination_.name());
    size_ += pending_.size();
  } else {
    extend_file();
  }
  pending_.clear();
}

// The features must directly follow the data, so new records have to replace them. What lies past
// the old end is written first, which harms nothing if it fails. Only for the one write that
// replaces the old features does the header disown them.
void Writer::extend_file() {
  const uint64_t data_end = header_.data.offset + header_.data.size;
  FileHeader next = header_;
  next.data.size += pending_.size();
  const auto sections = encode_features(features_);
  uint64_t offset = data_end + pending_.size() + sections.size() * sizeof(Section);
  for (const auto& [feature, section] : sections) {
    const auto bit = static_cast<size_t>(feature);
    next.features[bit / 64] |= uint64_t{1} << bit % 64;
    pending_.write(Section{offset, section.size()});
    offset += section.size();
  }
  for (const auto& [feature, section] : sections) pending_.append(section.bytes());

  const Bytes bytes = pending_.bytes();
  const size_t overlap = std::min<size_t>(size_ - data_end, bytes.size());
  try {
    write_at(data_end + overlap, bytes.subspan(overlap));
  } catch (const Error&) {
    std::ignore = ::ftruncate(destination_.fd(), static_cast<off_t>(size_));
    throw;
  }
  header_.features = {};
  write_header();
  write_at(data_end, bytes.first(overlap));
  header_ = next;
  write_header();
  size_ = offset;
}

void Writer::write_at(uint64_t offset, Bytes bytes) const {
  ::lseek(destination_.fd(), static_cast<off_t>(offset), SEEK_SET);
  write_all(destination_.fd(), bytes, destination_.name());
}

}  // namespace hotline::perfdata
