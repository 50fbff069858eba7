hotline_layer(unwind LEVEL 2 USES base binary)
