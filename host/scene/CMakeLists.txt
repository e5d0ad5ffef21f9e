# Not toml++'s own CMake package: that links its shared library.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

add_library(carom_scene STATIC
  balls.cpp builtin.cpp description.cpp drawings.cpp obstacles.cpp options.cpp parameters.cpp
  polygons.cpp run_table.cpp scatterers.cpp scene.cpp slopes.cpp surfaces.cpp toml.cpp tree.cpp
  value.cpp world.cpp)
target_include_directories(carom_scene SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")
target_link_libraries(carom_scene PUBLIC carom_formula PRIVATE carom_io)

cmake_path(SET folder NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../scenes")
file(GLOB scenes CONFIGURE_DEPENDS "${folder}/*.toml")
carom_embed(carom_scene scenes "${folder}" ${scenes})
