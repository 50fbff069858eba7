#include "binary/compression.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include <memory>

namespace hotline::binary {

bool inflate_zlib(Bytes packed, std::span<std::byte> plain) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decoder(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return decoder &&
         libdeflate_zlib_decompress(decoder.get(), packed.data(), packed.size(), plain.data(),
                                    plain.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

bool inflate_zstd(Bytes packed, std::span<std::byte> plain) {
  return ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) == plain.size();
}

std::vector<std::byte> inflate_xz(Bytes packed) {
  constexpr size_t kLargestDictionary = size_t{128} << 20;  // That of xz -9 has 64 MiB.
  // Real tables of symbols shrink some 10 times.
  const size_t limit = std::min(size_t{1} << 30, (size_t{16} << 20) + packed.size() * 200);
  lzma_stream stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> ender(&stream, lzma_end);
  lzma_ret status = lzma_stream_decoder(&stream, kLargestDictionary, 0);
  stream.next_in = reinterpret_cast<const uint8_t*>(packed.data());
  stream.avail_in = packed.size();
  std::vector<std::byte> plain;
  while (status == LZMA_OK && stream.total_out < limit) {
    plain.resize(std::min(limit, stream.total_out * 2 + packed.size() * 4 + 1));
    stream.next_out = reinterpret_cast<uint8_t*>(plain.data()) + stream.total_out;
    stream.avail_out = plain.size() - stream.total_out;
    status = lzma_code(&stream, LZMA_FINISH);
  }
  plain.resize(status == LZMA_STREAM_END ? stream.total_out : 0);
  return plain;
}

}  // namespace hotline::binary
