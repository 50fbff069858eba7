#include "perfdata/writing/compressor.h"

#include <zstd.h>

#include <algorithm>

#include "perfdata/writing/records.h"

namespace hotline::perfdata {
namespace {

// With the record that crosses it, a piece stays well below kLargestInflation.
constexpr size_t kPieceSize = kLargestInflation / 2;

}  // namespace

Compressor::Compressor(int level)
    : stream_(ZSTD_createCCtx(), ZSTD_freeCCtx), packed_(ZSTD_compressBound(kLargestInflation)) {
  ZSTD_CCtx_setParameter(stream_.get(), ZSTD_c_compressionLevel, level);
}

void Compressor::pack(Bytes records, ByteWriter& out) {
  while (!records.empty()) {
    size_t size = 0;
    while (size < std::min(records.size(), kPieceSize)) size += Record(&records[size]).size();
    pack_piece(records.first(size), out);
    records = records.subspan(size);
  }
}

void Compressor::pack_piece(Bytes records, ByteWriter& out) {
  ZSTD_inBuffer input{records.data(), records.size(), 0};
  ZSTD_outBuffer output{packed_.data(), packed_.size(), 0};
  const size_t left = ZSTD_compressStream2(stream_.get(), &output, &input, ZSTD_e_flush);
  if (left != 0) fail("cannot compress the recording: {}", ZSTD_getErrorName(left));
  bytes_in_ += records.size();
  bytes_out_ += output.pos;

  for (Bytes rest(packed_.data(), output.pos); !rest.empty();) {
    const size_t size = std::min(rest.size(), kLargestRecord - sizeof(RecordHeader));
    const size_t start = begin_record(out, RecordType::Compressed);
    out.append(rest.first(size));
    close_record(out, start);
    rest = rest.subspan(size);
  }
}

}  // namespace hotline::perfdata
