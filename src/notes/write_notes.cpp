#include <algorithm>

#include "notes/layout.h"
#include "notes/notes.h"
#include "perfdata/writing/records.h"

namespace hotline::notes {
namespace {

// With these limits the largest note, a path and a full list with one more symbol, fits a record.
constexpr size_t kLongestText = 4096;
constexpr size_t kLongestSymbol = 48 << 10;
constexpr size_t kFullNote = 12 << 10;
// perf warns of a record of this type that is shorter than it was when it had a use.
constexpr size_t kSmallestRecord = 80;

void put_text(ByteWriter& out, std::string_view text, size_t limit = kLongestText) {
  out.c_string(text.substr(0, std::min(limit, text.find('\0'))));
}

template <typename PutBody>
void put_note(ByteWriter& out, Kind kind, PutBody put_body) {
  const size_t start = perfdata::begin_record(out, perfdata::RecordType::EventType);
  const size_t header = out.size();
  out.zeros(sizeof(NoteHeader));
  put_body();
  const auto size = static_cast<uint32_t>(out.size() - header - sizeof(NoteHeader));
  out.patch(header, NoteHeader{kSignature, kVersion, kind, size});
  out.zeros(kSmallestRecord - std::min(kSmallestRecord, out.size() - start));
  perfdata::end_record(out, start);
}

// As many notes as the items need, each of which repeats the head.
template <typename Item, typename PutHead, typename PutItem>
void put_list(ByteWriter& out, Kind kind, std::span<const Item> items, PutHead put_head,
              PutItem put_item) {
  while (!items.empty()) {
    put_note(out, kind, [&] {
      const size_t start = out.size();
      put_head();
      do {
        put_item(items.front());
        items = items.subspan(1);
      } while (!items.empty() && out.size() - start < kFullNote);
    });
  }
}

void write_series(ByteWriter& out, const Series& series) {
  const auto put_head = [&] {
    put_text(out, series.name);
    put_text(out, series.unit);
    put_text(out, series.device);
    out.u8(series.role == SeriesRole::EngineBusy ? 1 : 0);
    out.write(series.pid.value_or(-1));
    out.u64(series.resolution);
  };
  put_list(out, Kind::Series, std::span(series.readings), put_head, [&](const Reading& reading) {
    out.u64(reading.begin);
    out.u64(reading.end);
    out.write(reading.value);
  });
}

}  // namespace

void write_roles(ByteWriter& out, std::span<const EventRole> roles) {
  put_list(out, Kind::Roles, roles, [] {}, [&](EventRole role) { out.write(role); });
}

void write_symbols(ByteWriter& out, const Module& module, std::span<const RecordedSymbol> symbols) {
  const auto put_head = [&] {
    put_text(out, module.path);
    out.u8(module.build_id.bytes().size());
    out.append(module.build_id.bytes());
    out.u64(module.inode.value_or(Inode()).number);
    out.u64(module.inode.value_or(Inode()).generation);
  };
  put_list(out, Kind::Symbols, symbols, put_head, [&](const RecordedSymbol& symbol) {
    out.u64(symbol.start.value);
    out.u64(symbol.size);
    put_text(out, symbol.symbol, kLongestSymbol);
  });
}

void write_measured(ByteWriter& out, const Measured& measured) {
  for (const Series& series : measured.series) write_series(out, series);
  for (const Span& span : measured.spans) {
    put_note(out, Kind::Span, [&] {
      out.u64(span.begin);
      out.u64(span.end);
      put_text(out, span.device);
      put_text(out, span.label);
    });
  }
}

void write_overload(ByteWriter& out, const Overload& overload) {
  put_note(out, Kind::Overload, [&] {
    out.u64(overload.shortened_stacks);
    out.u64(overload.dropped_stacks);
  });
}

void write_warning(ByteWriter& out, std::string_view warning) {
  put_note(out, Kind::Warning, [&] { put_text(out, warning); });
}

void write_finished(ByteWriter& out) {
  put_note(out, Kind::Finished, [] {});
}

}  // namespace hotline::notes
