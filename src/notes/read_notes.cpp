#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "notes/layout.h"
#include "notes/notes.h"

namespace hotline::notes {
namespace {

class NoteReader {
 public:
  void read(Kind kind, ByteReader body) {
    switch (kind) {
      case Kind::Roles:
        while (!body.empty()) notes.roles.push_back(body.read<EventRole>());
        break;
      case Kind::Symbols:
        notes.named_modules.push_back(read_symbols(body));
        break;
      case Kind::Series:
        read_series(body);
        break;
      case Kind::Span:
        notes.measured.spans.push_back(
            {body.u64(), body.u64(), std::string(body.c_string()), std::string(body.c_string())});
        break;
      case Kind::Overload:
        notes.overload.shortened_stacks += body.u64();
        notes.overload.dropped_stacks += body.u64();
        break;
      case Kind::Warning:
        notes.warnings.emplace_back(body.c_string());
        break;
      case Kind::Finished:
        notes.is_finished = true;
        break;
    }
  }

  Notes notes;

 private:
  static Module read_symbols(ByteReader& body) {
    Module module{.path = std::string(body.c_string())};
    module.build_id = BuildId(body.take(body.u8()));
    const Inode inode{.number = body.u64(), .generation = body.u64()};
    if (inode.number != 0) module.inode = inode;
    while (!body.empty()) {
      module.recorded_symbols.push_back({{body.u64()}, body.u64(), std::string(body.c_string())});
    }
    return module;
  }

  void read_series(ByteReader& body) {
    const Bytes whole = body.rest();
    Series series;
    series.name = body.c_string();
    series.unit = body.c_string();
    series.device = body.c_string();
    series.role = body.u8() == 1 ? SeriesRole::EngineBusy : SeriesRole::Other;
    if (const auto pid = body.read<int32_t>(); pid >= 0) series.pid = pid;
    series.resolution = body.u64();

    std::vector<Series>& all = notes.measured.series;
    const std::string_view head = as_text(whole.first(whole.size() - body.remaining()));
    const auto [entry, is_new] = series_by_head_.try_emplace(head, all.size());
    if (is_new) all.push_back(std::move(series));
    std::vector<Reading>& readings = all[entry->second].readings;
    while (!body.empty()) {
      const Reading reading{body.u64(), body.u64(), body.read<double>()};
      const bool follows = readings.empty() || reading.begin >= readings.back().end;
      if (follows && reading.begin < reading.end && std::isfinite(reading.value)) {
        readings.push_back(reading);
      }
    }
  }

  std::map<std::string_view, size_t> series_by_head_;
};

}  // namespace

Notes read_notes(std::span<const perfdata::OtherRecord> records) {
  NoteReader reader;
  uint64_t damaged = 0;
  uint16_t latest_version = kVersion;
  for (const perfdata::OtherRecord& other : records) {
    if (other.record.type() != perfdata::RecordType::EventType) continue;
    ByteReader body = other.record.reader();
    if (body.remaining() < sizeof(NoteHeader)) continue;
    const auto header = body.read<NoteHeader>();
    if (header.signature != kSignature) continue;
    latest_version = std::max(latest_version, header.version);
    try {
      if (header.version == kVersion) reader.read(header.kind, {body.take(header.size), "a note"});
    } catch (const Error&) {
      ++damaged;
    }
  }
  std::vector<std::string>& warnings = reader.notes.warnings;
  if (damaged > 0) warnings.push_back(fmt::format("{} damaged notes were skipped", damaged));
  if (latest_version > kVersion) {
    warnings.push_back(fmt::format(
        "the names and series in this recording are of version {}, and need a newer hotline",
        latest_version));
  }
  return std::move(reader.notes);
}

}  // namespace hotline::notes
