#include "perfdata/metadata.h"

#include <algorithm>

#include "base/error.h"
#include "perfdata/sample.h"

namespace hotline::perfdata {
namespace {

constexpr size_t kEventTypeSize = 72;
constexpr size_t kFeatureBits = 256;

enum EventUpdate : uint8_t { kUnit, kScale, kName };

std::optional<FileBytes> slice(const InputFile& file, Section section) {
  if (section.offset > file.size() || section.size > file.size() - section.offset) return {};
  return file.view(section.offset, section.size);
}

Attribute attribute_with_ids(Bytes attribute_bytes, Bytes id_bytes) {
  Attribute attribute(attribute_bytes);
  const Words ids(id_bytes);
  for (size_t i = 0; i < ids.size(); ++i) attribute.ids.push_back(ids[i]);
  return attribute;
}

Attribute attribute_of_record(ByteReader reader) {
  ByteReader start = reader;
  start.skip(offsetof(perf_event_attr, size));
  const Bytes attribute = reader.take(std::max<uint32_t>(start.u32(), PERF_ATTR_SIZE_VER0));
  return attribute_with_ids(attribute, reader.rest());
}

// A member's counters are in the branch records of its leader, whose attribute does not say so.
void share_branch_counters(std::span<const EventGroup> groups, Attributes& attributes) {
  size_t member = 0;  // Groups are in order, and do not overlap.
  for (const EventGroup& group : groups) {
    const size_t end = std::min(size_t{group.leader} + group.size, attributes.size());
    for (member = std::max<size_t>(member, group.leader); member < end; ++member) {
      attributes[group.leader].attr.branch_sample_type |=
          attributes[member].attr.branch_sample_type & kBranchCounters;
    }
  }
}

}  // namespace

void Metadata::read_attributes(const InputFile& file, const FileHeader& header) {
  const std::optional<FileBytes> table = slice(file, header.attributes);
  if (!table) fail("it ends before its list of events does");
  if (header.attribute_size <= sizeof(Section)) fail("its header gives no size for an event");
  uint64_t id_bytes = 0;
  for (ByteReader reader(table->bytes(), "its list of events"); !reader.empty();) {
    const Bytes attribute = reader.take(header.attribute_size - sizeof(Section));
    const std::optional<FileBytes> ids = slice(file, reader.read<Section>());
    if (ids) id_bytes += ids->bytes().size();
    if (!ids || id_bytes > file.size()) fail("it ends before the ids of its events do");
    attributes.add(attribute_with_ids(attribute, ids->bytes()));
  }
  const FileBytes type_table = slice(file, header.event_types).value_or(FileBytes());
  ByteReader types(type_table.bytes(), "its list of event types");
  while (types.remaining() >= kEventTypeSize) add_event_type({types.take(kEventTypeSize), ""});
}

bool Metadata::read_features(const InputFile& file, const FileHeader& header) {
  uint64_t entry = header.data.offset + header.data.size;
  bool complete = true;
  for (size_t bit = 0; bit < kFeatureBits; ++bit) {
    if ((header.features[bit / 64] >> (bit % 64) & 1) == 0) continue;
    const std::optional<FileBytes> place = slice(file, {entry, sizeof(Section)});
    if (!place) return false;
    entry += sizeof(Section);
    if (const auto section = slice(file, load<Section>(place->bytes().data()))) {
      add_feature(bit, sections_.emplace_back(*section).bytes());
    } else {
      complete = false;
    }
  }
  return complete;
}

void Metadata::read_record(Record record) {
  ByteReader reader = record.reader();
  switch (record.type()) {
    case RecordType::Attribute:
      attributes.add(attribute_of_record(reader));
      break;
    case RecordType::EventType:
      add_event_type(reader);
      break;
    case RecordType::TracingData:
      features.add(Feature::TracingData,
                   {record.bytes().data() + record.size(), record.trailer_size()});
      break;
    case RecordType::BuildId:
      features.add_build_id(record);
      break;
    case RecordType::EventUpdate:
      update_event(reader);
      break;
    case RecordType::Feature: {
      const uint64_t number = reader.u64();
      add_feature(number, reader.rest());
      break;
    }
    default:
      break;
  }
}

void Metadata::name_events() {
  const std::vector<Attribute>& described = features.described_events;
  for (size_t i = 0; i < described.size(); ++i) {
    const size_t event = described[i].ids.empty() ? i : attributes.event_of_id(described[i].ids[0]);
    if (event < attributes.size() && attributes[event].name.empty()) {
      attributes[event].name = described[i].name;
    }
  }
  for (Attribute& attribute : attributes) {
    const auto named = names_by_config_.find(attribute.attr.config);
    if (attribute.name.empty() && named != names_by_config_.end()) attribute.name = named->second;
  }
}

void Metadata::add_feature(uint64_t number, Bytes bytes) {
  if (number >= kFeatureBits) return;
  const auto feature = static_cast<Feature>(number);
  try {
    features.add(feature, bytes);
    if (feature == Feature::GroupDescription) share_branch_counters(features.groups, attributes);
  } catch (const Error&) {
    features.sections.erase(feature);
    damaged_features.emplace_back(name_of(feature));
  }
}

void Metadata::add_event_type(ByteReader reader) {
  const uint64_t config = reader.u64();
  names_by_config_[config] = reader.padded_string(reader.remaining());
}

void Metadata::update_event(ByteReader reader) {
  const uint64_t what = reader.u64();
  const size_t event = attributes.event_of_id(reader.u64());
  if (event >= attributes.size()) return;
  Attribute& attribute = attributes[event];
  if (what == kUnit) attribute.unit = reader.padded_string(reader.remaining());
  if (what == kScale) attribute.scale = reader.read<double>();
  if (what == kName) attribute.name = reader.padded_string(reader.remaining());
}

}  // namespace hotline::perfdata
