hotline_layer(process LEVEL 2 USES base perfdata profile)
