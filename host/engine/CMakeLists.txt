add_library(carom_engine STATIC
  agenda.cpp backends.cpp checkpoint.cpp checkpoint_folder.cpp cluster.cpp fleet.cpp flow_job.cpp
  flow_replay.cpp flow_starts.cpp job.cpp objective.cpp partial.cpp points.cpp remote.cpp replay.cpp
  results.cpp session.cpp starts.cpp supervisor.cpp tree_job.cpp world_faces.cpp world_job.cpp
  world_scales.cpp world_starts.cpp)
target_link_libraries(carom_engine PUBLIC carom_kernels carom_flow PRIVATE carom_io)
set_property(SOURCE session.cpp PROPERTY COMPILE_DEFINITIONS CAROM_VERSION="${PROJECT_VERSION}")
