hotline_layer(notes LEVEL 2 USES base perfdata profile)
