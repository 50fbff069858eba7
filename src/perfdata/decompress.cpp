#include "perfdata/decompress.h"

#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/error.h"

namespace hotline::perfdata {
namespace {

constexpr size_t kStep = size_t{256} << 10;
// Copies of an idle thread's stack, the most repetitive real data, shrink less than 1,000 times.
constexpr size_t kMaxRatio = 5000;

Bytes payload_of(Record record) {
  if (record.type() == RecordType::Compressed) return record.body();
  if (record.type() != RecordType::Compressed2) return {};
  ByteReader reader(record.body(), "a compressed record");  // This form is padded.
  return reader.take(reader.u64());
}

}  // namespace

Decompressed decompress(std::span<const OtherRecord> records, Progress& progress) {
  std::vector<Bytes> pieces;
  for (const OtherRecord& other : records) {
    if (const Bytes piece = payload_of(other.record); !piece.empty()) pieces.push_back(piece);
  }
  Decompressed result;
  if (pieces.empty()) return result;

  progress.stage("decompressing", pieces.size());
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(),
                                                                    ZSTD_freeDCtx);
  if (!stream) throw std::bad_alloc();
  size_t consumed = 0;
  for (const Bytes piece : pieces) {
    consumed += piece.size();
    ZSTD_inBuffer in{piece.data(), piece.size(), 0};
    for (bool more = true; more;) {
      const size_t size = result.records.size();
      if (size > consumed * kMaxRatio + kStep * 64) {
        fail("its compressed data expands more than {} times", kMaxRatio);
      }
      result.records.resize(size + kStep);
      ZSTD_outBuffer out{result.records.data() + size, kStep, 0};
      const size_t status = ZSTD_decompressStream(stream.get(), &out, &in);
      result.records.resize(size + out.pos);
      if (ZSTD_isError(status) != 0) {
        result.damage = ZSTD_getErrorName(status);
        return result;
      }
      more = in.pos < in.size || out.pos == out.size;
    }
    progress.advance();
  }
  return result;
}

}  // namespace hotline::perfdata
