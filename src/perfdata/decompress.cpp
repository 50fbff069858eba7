#include "perfdata/decompress.h"

#include <zstd.h>

#include <memory>

#include "base/error.h"

namespace hotline::perfdata {
namespace {

// Copies of an idle thread's stack, the most repetitive real data, shrink less than 1,000 times.
constexpr uint64_t kMaxRatio = 5000;
constexpr uint64_t kAlwaysAllowed = uint64_t{16} << 20;

Bytes payload_of(Bytes record) {
  ByteReader reader(record, "a compressed record");
  if (reader.read<RecordHeader>().type == RecordType::Compressed) return reader.rest();
  return reader.take(reader.u64());  // This form is padded.
}

}  // namespace

Decompressed decompress(const InputFile& file, std::span<const Section> compressed_records,
                        Progress& progress) {
  progress.stage("decompressing", compressed_records.size());
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(),
                                                                    ZSTD_freeDCtx);
  if (!stream) throw std::bad_alloc();
  Spool records(file.name());
  uint64_t consumed = 0;
  for (const Section& place : compressed_records) {
    const FileBytes record = file.view(place.offset, place.size);
    const Bytes piece = payload_of(record.bytes());
    consumed += piece.size();
    ZSTD_inBuffer in{piece.data(), piece.size(), 0};
    for (bool more = !piece.empty(); more;) {
      if (records.size() > consumed * kMaxRatio + kAlwaysAllowed) {
        fail("its compressed data expands more than {} times", kMaxRatio);
      }
      const std::span<std::byte> room = records.room();
      ZSTD_outBuffer out{room.data(), room.size(), 0};
      const size_t status = ZSTD_decompressStream(stream.get(), &out, &in);
      records.advance(out.pos);
      if (ZSTD_isError(status) != 0) {
        return {std::move(records).finish(), ZSTD_getErrorName(status)};
      }
      more = in.pos < in.size || out.pos == out.size;
    }
    progress.advance();
  }
  return {std::move(records).finish(), {}};
}

}  // namespace hotline::perfdata
