add_library(carom_engine STATIC 
  backends.cpp flow_job.cpp flow_replay.cpp flow_starts.cpp job.cpp objective.cpp points.cpp replay.cpp
  results.cpp session.cpp starts.cpp tree_job.cpp world_faces.cpp world_job.cpp world_scales.cpp
  world_starts.cpp)
target_link_libraries(carom_engine PUBLIC carom_kernels carom_flow PRIVATE carom_io)
set_property(SOURCE session.cpp PROPERTY COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
