hotline_layer(tracepoints LEVEL 2 USES base)
