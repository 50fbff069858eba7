hotline_library(zstd HEADER zstd.h FILES zstd)

hotline_layer(perfdata LEVEL 1 USES base LIBRARIES lib::zstd)
