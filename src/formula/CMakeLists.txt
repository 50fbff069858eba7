hotline_layer(formula LEVEL 1 USES base)
