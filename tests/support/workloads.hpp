#pragma once

#include <gtest/gtest.h>

#include "host/analysis/studies.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {

/// A small run. Without the text of a scene, it takes the built-in scene of its name.
struct Workload {
  std::string name, scene, words;

  Scene source() const { return scene.empty() ? Scene::load(name) : Scene::parse(scene); }
  Options given() const { return options("members=203 " + words); }

  engine::Job job() const {
    engine::Job job(source(), given());
    analysis::plan_observers(job);
    return job;
  }
};

/// Between them they take every shape, start, stop, observer and precision.
inline std::vector<Workload> workloads() {
  const std::string all = " observe=boundary-map,density,flight-times,lyapunov bins=16x8";
  const std::string doors = unit_square() + door({0.4, 0}, {0.45, 0}) + circle({0.5, 0.5}, 0.2);
  std::vector<Workload> list{
      {"observed", Scene::load("mushroom").text(), "collisions=600" + all},
      {"observed_f32", Scene::load("sinai").text(), "time=150 precision=f32" + all},
      {"doors", doors, "collisions=300 observe=density"},
      {"doors_f32", doors, "time=50 precision=f32"},
      {"grid", hard_tables().at("loose_arc"), "starts=grid:29x7"},
      {"random_f32", random_table(3), "starts=uniform precision=f32"},
      {"timed_doors", doors, "time=40 observe=escape starts=door"},
      {"basins_f32", Scene::load("two-door-sinai").text(),
       "starts=grid:29x7 observe=escape precision=f32"},
      {"transport", Scene::load("antidot").text(),
       "time=60 observe=diffusion section=0,0,0,1 region=disk:0,0,0.2 bins=8"},
      {"transport_f32", Scene::load("lorentz").text(),
       "time=600 observe=diffusion,recurrence precision=f32"},
      {"emission", Scene::load("microcavity").text(),
       "observe=escape,far-field,lyapunov section=2,-9,2,9 region=box:0,0,3,3 bins=8"},
      {"single", hard_tables().at("needle_star"), "start=0,0,1,2"},
  };
  for (const std::string& name : builtin_names()) list.push_back({name, "", "collisions=600"});
  for (const char* name :
       {"crossing_media", "splitter", "diffuse_corners", "own_stadium", "own_law", "many_waves"})
    list.push_back({name, rich_tables().at(name), "collisions=300 observe=boundary-map bins=16"});
  list.insert(
      list.end(),
      {{"field_observed", field(-3) + Scene::load("cardioid").text(), "time=100" + all},
       {"field_f32", field(1) + rich_tables().at("lattice_across_edges"),
        "precision=f32 collisions=300"},
       {"field_large", field(1) + disk_field(300), "collisions=100"},
       {"own_field_f32", field(2) + rich_tables().at("own_stadium"), "precision=f32"},
       {"ellipse_observed_f32", Scene::load("iris").text(), "precision=f32 collisions=300" + all},
       {"doors_in_circles",
        circle({0, 0}, 1) + circle({0.2, 0}, 0.3) +
            "[[door]]\narc_length = [1, 1.1]\n[[door]]\narc_length = [7, 7.1]\n",
        "observe=escape"},
       {"named_doors", rich_tables().at("flower") + "[[door]]\nname = 'a'\narc_length = [1, 1.2]\n",
        "precision=f32"}});
  const std::string seen =
      " observe=boundary-map,density,phase-space,flight-times,lyapunov,energy bins=8";
  list.insert(list.end(), {{"two-centres", "", "time=3"},
                           {"wedge", "", "time=20 starts=boundary section=0,0,0,1" + seen},
                           {"soft-lorentz", "", "time=4 observe=diffusion tolerance=1e-9"},
                           {"flow_among_faces",
                            force("-0.1*vx*abs(vx)", "exp(-x^2)*cos(t) - 1", "restitution = 0.9") +
                                doors + ellipse({0.2, 0.8}, {0.1, 0.05}, 1),
                            "time=6 observe=escape,lyapunov"}});
  const std::string sampled =
      " observe=speeds,density,phase-space,pair-correlation,colours,energy bins=8";
  const std::string loss = "[objective]\nloss = 'x[1] + vy[0]*t'\n";
  list.insert(
      list.end(),
      {{"loss_of_a_particle", Scene::load("lorentz").text() + "[objective]\nloss = 'x*sin(vy) + t'",
        "collisions=50"},
       {"pool", "", "members=9 gradient=x0,y0,vx0,vy0,angle"},
       {"pockets_f32", example("pool/table.toml").text(), "members=3 precision=f32"},
       {"warp_of_disks", Scene::load("hard-disks").text(), "members=3 time=0.3" + sampled},
       {"warp_reversing", example("box/fury.toml").text(), "members=2 steps=40"},
       {"block_of_impulses",
        "[spheres]\nmethod = 'impulse'\ndt = 0.01\nbox = [60, 60]\n[[ball]]\ncount = 520\nradius = "
        "0.3\nspeed = 1\n" +
            loss,
        "members=1 steps=20 precision=f32"}});
  list.insert(
      list.end(),
      {{"tree", "[tree]\nwavelength = [20, 90]", "members=37 steps=600"},
       {"tree_observed_f32",
        "[tree]\nlevels = 3\ndamping = -0.02\nwavelength = 50.5\nwind_magnitude = [0, 0.2]\n" +
            loss,
        "members=37 steps=600 observe=period,lyapunov,section,phase-space nodes=T,TRL bins=8 "
        "precision=f32"},
       {"large_tree", "[tree]\nbranch_angles = [1, 0, -1]",
        "members=37 steps=200 observe=lyapunov"}});
  return list;
}

/// Building a kernel takes seconds. Between them these take each system and each kind of kernel,
/// and the others are among the long tests.
inline std::vector<Workload> workloads(bool are_always_built) {
  std::vector<Workload> list = workloads();
  const std::set<std::string> always{"stadium",
                                     "observed",
                                     "basins_f32",
                                     "transport",
                                     "emission",
                                     "own_law",
                                     "field_observed",
                                     "field_large",
                                     "loss_of_a_particle",
                                     "wedge",
                                     "flow_among_faces",
                                     "pockets_f32",
                                     "warp_of_disks",
                                     "tree",
                                     "tree_observed_f32"};
  std::erase_if(list,
                [&](const Workload& any) { return always.contains(any.name) != are_always_built; });
  return list;
}

inline std::string name_of_workload(const ::testing::TestParamInfo<Workload>& test) {
  return as_test_name(test.param.name);
}

}  // namespace carom::test
