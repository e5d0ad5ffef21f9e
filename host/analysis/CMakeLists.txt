add_library(carom_analysis STATIC
  boxes.cpp ensemble.cpp histograms.cpp horizon.cpp invariants.cpp portion.cpp result.cpp statistics.cpp
  trace.cpp validate.cpp)
target_link_libraries(carom_analysis PUBLIC carom_engine carom_reference)
