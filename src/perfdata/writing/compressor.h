// Packs records into the compressed records of one zstd stream. Each of those can be unpacked as
// soon as it has been read, and ends where a record ends.
#pragma once

#include <memory>

#include "base/byte_writer.h"

struct ZSTD_CCtx_s;

namespace hotline::perfdata {

class Compressor {
 public:
  explicit Compressor(int level);

  void pack(Bytes records, ByteWriter& out);
  // The bytes that went in for each that came out, rounded up.
  uint32_t ratio() const { return bytes_out_ == 0 ? 1 : (bytes_in_ - 1) / bytes_out_ + 1; }

 private:
  void pack_piece(Bytes records, ByteWriter& out);

  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> stream_;
  std::vector<std::byte> packed_;
  uint64_t bytes_in_ = 0;
  uint64_t bytes_out_ = 0;
};

}  // namespace hotline::perfdata
