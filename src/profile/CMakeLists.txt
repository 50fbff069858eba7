hotline_layer(profile LEVEL 1 USES base)
