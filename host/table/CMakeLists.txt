add_library(carom_table STATIC
  arrangement.cpp atlas.cpp cell.cpp columns.cpp compile.cpp curve.cpp cut_arc.cpp edges.cpp fit.cpp frame.cpp
  gaps.cpp geometry.cpp hull.cpp loops.cpp meetings.cpp moving_walls.cpp openings.cpp outlines.cpp
  pieces.cpp
  proximity.cpp region.cpp seal.cpp shapes.cpp sides.cpp sketch.cpp spline.cpp tracing.cpp wholes.cpp)
target_link_libraries(carom_table PUBLIC carom_scene)
