find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

hotline_layer(base LEVEL 0 LIBRARIES TBB::tbb nlohmann_json::nlohmann_json)
target_link_libraries(hotline_base PUBLIC fmt::fmt lib::absl Threads::Threads)
