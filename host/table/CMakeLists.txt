add_library(carom_table STATIC
  arrangement.cpp compile.cpp curve.cpp frame.cpp gaps.cpp geometry.cpp hull.cpp loops.cpp
  meetings.cpp outlines.cpp pieces.cpp proximity.cpp region.cpp seal.cpp)
target_link_libraries(carom_table PUBLIC carom_scene)
