hotline_library(deflate HEADER libdeflate.h FILES deflate)

hotline_layer(html LEVEL 4
  USES
    analysis
    base
    gpu
    profile
  LIBRARIES
    lib::deflate
)

# The front end is bundled here, and assets.cpp includes the bundles as bytes.
find_program(ESBUILD esbuild REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*.ts ${web}/style/*.css)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/script.js ${CMAKE_CURRENT_BINARY_DIR}/style.css)
add_custom_command(
  OUTPUT ${bundles}
  COMMAND ${ESBUILD} script=${web}/src/main.ts style=${web}/style/page.css --bundle --minify
          --target=es2022 --log-level=warning --outdir=${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${web_sources}
  COMMENT "Bundling the page"
  VERBATIM)
set_source_files_properties(assets.cpp PROPERTIES
  OBJECT_DEPENDS "${bundles}"
  COMPILE_DEFINITIONS "HOTLINE_BUNDLES=\"${CMAKE_CURRENT_BINARY_DIR}\"")
