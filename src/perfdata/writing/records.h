// Framing for the records that a recorder makes up itself.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/byte_writer.h"
#include "base/error.h"
#include "perfdata/format.h"

namespace hotline::perfdata {

constexpr size_t kLargestRecord = UINT16_MAX / 8 * 8;
// A reader sizes its buffer by this: no compressed record unpacks to more.
constexpr uint32_t kLargestInflation = 256 << 10;

// Returns where the record starts, for end_record().
inline size_t begin_record(ByteWriter& out, RecordType type, uint16_t misc = 0) {
  out.write(RecordHeader{type, misc, 0});
  return out.size() - sizeof(RecordHeader);
}

// Fills in the size, without padding.
inline void close_record(ByteWriter& out, size_t start) {
  const size_t size = out.size() - start;
  if (size > kLargestRecord) fail("a record of {} bytes does not fit in perf.data", size);
  out.patch(start + offsetof(RecordHeader, size), static_cast<uint16_t>(size));
}

// The result is valid until `out` changes.
inline Record end_record(ByteWriter& out, size_t start) {
  out.pad(start);
  close_record(out, start);
  return Record(out.bytes().data() + start);
}

}  // namespace hotline::perfdata
