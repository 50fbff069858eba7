hotline_library(deflate HEADER libdeflate.h FILES deflate)
hotline_library(protozero HEADER protozero/pbf_writer.hpp)
hotline_library(xxhash HEADER xxhash.h FILES xxhash)

hotline_layer(export LEVEL 4
  USES
    analysis
    base
    profile
  LIBRARIES
    lib::deflate
    lib::protozero
    lib::xxhash
)
