# Intel's GPU metric definitions, which tools/fetch-oa-metrics puts beside the program. The build
# never needs them: without them, `gpu report` gives time, clocks and raw counters.
install(DIRECTORY ${PROJECT_BINARY_DIR}/oa-metrics DESTINATION share/hotline OPTIONAL)
