#include "binary/compression.h"

#include <elf.h>
#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include <memory>

namespace hotline::binary {
namespace {

constexpr uint32_t kCompressedWithZstd = 2;  // ELFCOMPRESS_ZSTD, which older headers lack.
constexpr uint64_t kLargestSection = uint64_t{16} << 30;
// zlib cannot do better, and real DWARF shrinks some 5 times.
constexpr uint64_t kMostExpansion = 1032;

struct Packing {
  uint32_t method = 0;
  uint64_t plain_size = 0;
  Bytes packed;
};

template <typename Header>
Packing read_packing(Bytes stored) {
  if (stored.size() < sizeof(Header)) return {};
  const auto header = load<Header>(stored.data());
  return {header.ch_type, header.ch_size, stored.subspan(sizeof(Header))};
}

// "ZLIB" and a big-endian size.
Packing read_old_packing(Bytes stored) {
  if (stored.size() < 12 || !as_text(stored).starts_with("ZLIB")) return {};
  return {ELFCOMPRESS_ZLIB, __builtin_bswap64(load<uint64_t>(&stored[4])), stored.subspan(12)};
}

// Each tells whether `packed` filled `plain` exactly.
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

}  // namespace

Bytes inflate_section(Bytes stored, PackedForm form, Pages& pages) {
  const auto read = form == PackedForm::Elf64 ? read_packing<Elf64_Chdr> : read_packing<Elf32_Chdr>;
  const Packing packing = form == PackedForm::Old ? read_old_packing(stored) : read(stored);
  const uint64_t believable = packing.packed.size() * kMostExpansion;
  if (packing.plain_size > std::min(kLargestSection, believable)) return {};
  pages.reserve(packing.plain_size);
  const std::span plain(pages.data(), packing.plain_size);
  const bool whole = (packing.method == ELFCOMPRESS_ZLIB && inflate_zlib(packing.packed, plain)) ||
                     (packing.method == kCompressedWithZstd && inflate_zstd(packing.packed, plain));
  return whole ? plain : Bytes();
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
