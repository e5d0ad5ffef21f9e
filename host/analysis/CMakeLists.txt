add_library(carom_analysis STATIC
  axes.cpp boxes.cpp chaos.cpp corridors.cpp decay.cpp densities.cpp energy.cpp exits.cpp
  far_field.cpp flow_checks.cpp gates.cpp histograms.cpp horizon.cpp invariants.cpp lifetimes.cpp
  loss.cpp lyapunov.cpp optimize.cpp orbit_gradient.cpp portion.cpp recurrence.cpp result.cpp run.cpp
  search.cpp section.cpp statistics.cpp survival.cpp trace.cpp transport.cpp tree_checks.cpp
  tree_portion.cpp tree_portraits.cpp tree_records.cpp tree_trace.cpp trees.cpp validate.cpp
  world_checks.cpp world_samples.cpp world_trace.cpp worlds.cpp)
target_link_libraries(carom_analysis PUBLIC carom_engine carom_reference)
