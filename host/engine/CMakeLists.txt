add_library(carom_engine STATIC backends.cpp job.cpp points.cpp replay.cpp results.cpp
  session.cpp starts.cpp)
target_link_libraries(carom_engine PUBLIC carom_kernels carom_table PRIVATE carom_io)
set_property(SOURCE session.cpp PROPERTY COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
