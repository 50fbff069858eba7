hotline_library(traceevent HEADER traceevent/event-parse.h FILES traceevent)

hotline_layer(tracepoints LEVEL 2 USES base LIBRARIES lib::traceevent)
