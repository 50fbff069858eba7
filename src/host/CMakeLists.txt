hotline_layer(host LEVEL 1 USES base)
