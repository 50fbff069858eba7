find_package(nlohmann_json REQUIRED)
hotline_library(pugixml HEADER pugixml.hpp FILES pugixml)
hotline_library(drm HEADER libdrm/i915_drm.h)

hotline_layer(gpu LEVEL 2
  USES
    base
    formula
    host
    profile
  LIBRARIES lib::pugixml lib::drm nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS}
)
# At -O2, g++ leaves most of its loops scalar.
set_source_files_properties(oa/layout.cpp PROPERTIES COMPILE_OPTIONS -O3)
