add_library(carom_plot STATIC
  arrays.cpp colours.cpp draw.cpp gif.cpp markup.cpp page.cpp particles.cpp plot.cpp png.cpp
  scales.cpp sheets.cpp svg.cpp sweeps.cpp trees.cpp walls.cpp worlds.cpp)
target_include_directories(carom_plot SYSTEM PRIVATE ${CAIRO_INCLUDE_DIRS} ${GIF_INCLUDE_DIRS})
target_link_libraries(carom_plot PUBLIC carom_analysis carom_report PRIVATE carom_io)
set_property(SOURCE png.cpp PROPERTY COMPILE_DEFINITIONS CAROM_FONT="${CAROM_FONT}")
