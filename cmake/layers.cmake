# hotline_layer(NAME LEVEL n [USES folder...] [LIBRARIES target...])
#
# Makes the calling folder, with its subfolders, one static library. tools/check_layers.py reads
# these calls: a folder includes only the folders that it USES, and those have a lower LEVEL.
function(hotline_layer name)
  cmake_parse_arguments(arg "" "LEVEL" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(hotline_${name} STATIC ${sources})
  target_include_directories(hotline_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_USES PREPEND hotline_)
  target_link_libraries(hotline_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()
