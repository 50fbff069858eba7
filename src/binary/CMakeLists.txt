hotline_library(dw HEADER elfutils/libdw.h FILES dw elf z)
hotline_library(iberty HEADER libiberty/demangle.h FILES iberty)
hotline_library(deflate HEADER libdeflate.h FILES deflate)
hotline_library(lzma HEADER lzma.h FILES lzma)
hotline_library(zstd HEADER zstd.h FILES zstd)

hotline_layer(binary LEVEL 1
  USES base
  LIBRARIES lib::dw lib::iberty lib::deflate lib::lzma lib::zstd
)
