hotline_layer(symbols LEVEL 2
  USES base binary profile
  LIBRARIES ${CMAKE_DL_LIBS}
)
