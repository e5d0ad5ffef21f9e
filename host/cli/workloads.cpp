#include "host/cli/workloads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/math/random.hpp"
#include "host/scene/description.hpp"

namespace carom::cli {
namespace {

std::string in_field(const std::string& scene) {
  return Scene::load(scene).text() + "[particle]\nomega = 1\n";
}

/// Disks of radius 0.3, one to a unit of area, each moved at random within its square.
std::string disks_in_a_box(int across) {
  std::string text = fmt::format(
      "[[obstacle]]\ntype = 'polygon'\nvertices = [[0, 0], [{0}, 0], [{0}, {0}], [0, {0}]]\n",
      across);
  for (int i = 0; i < across * across; ++i) {
    const Vec2<double> shift = uniform_pair<double>(0, i, Purpose::kPosition, 0);
    const auto [row, column] = std::div(i, across);
    text += fmt::format("[[obstacle]]\ntype = 'circle'\ncenter = [{}, {}]\nradius = 0.3\n",
                        column + 0.31 + 0.38 * shift.x, row + 0.31 + 0.38 * shift.y);
  }
  return text;
}

std::string with_door(const std::string& text, double from, double to) {
  return fmt::format("{}\n[[door]]\narc_length = [{}, {}]\n", text, from, to);
}

/// The tables that DynamicalBilliards.jl was timed on, with each observer that it was timed with.
/// Doors take a fortieth of the boundary.
void add_peer_tables(std::vector<Workload>& all) {
  struct PeerTable {
    std::string name;
    std::string text;
    double perimeter;
  };
  const auto builtin = [](const char* name) { return Scene::load(name).text(); };
  const std::vector<PeerTable> tables{
      {"stadium", builtin("stadium"), 5.14},
      {"sinai", builtin("sinai"), 5.57},
      {"mushroom", builtin("mushroom"), 7.14},
      {"lorentz", builtin("lorentz"), 1.57},
      {"ellipse", builtin("ellipse"), 4.84},
      {"sinai in a field", in_field("sinai"), 5.57},
      {"64-gon", "[[obstacle]]\ntype = 'regular-polygon'\nsides = 64\nradius = 1", 6.28},
      {"1e3 disks", disks_in_a_box(32), 2058}};
  for (const PeerTable& table : tables) {
    const auto closed = [text = table.text] { return text; };
    if (std::ranges::find(all, table.name, &Workload::name) == all.end())
      all.push_back({.name = table.name, .text = closed});
    for (const char* observer : {"boundary-map", "lyapunov"})
      all.push_back({table.name + " " + observer, "", {{"observe", observer}}, run, closed});
    all.push_back({table.name + " escape", "", {{"observe", "escape"}}, run, [table] {
                     return with_door(table.text, 0.06, 0.06 + table.perimeter / 40);
                   }});
  }
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

/// Those of the peers: numba, JAX and an event-driven code.
void add_worlds(std::vector<Workload>& all) {
  const auto add = [&](std::string name, std::string text, Work work,
                       std::vector<std::pair<std::string, std::string>> options = {}) {
    all.push_back({std::move(name), "", std::move(options), run,
                   [text = std::move(text)] { return text; }, work, 1});
  };
  // Every shot differs, and hits the rack.
  const std::string pool =
      replaced(Scene::load("pool").text(), R"("vy0"])", R"(["vy0 - 0.05", "vy0 + 0.05"]])");
  add("pool loss steps", pool, Work::kSteps);
  add("pool gradient steps", pool, Work::kSteps, {{"gradient", "x0,y0,vx0,vy0"}});
  for (const std::string method : {"reverse", "impulse"}) {
    add("box " + method + " steps",
        fmt::format(
            "[spheres]\nmethod = '{}'\ndt = 0.05\nbox = [20, 20, 10]\noverlap = true\n"
            "[[ball]]\ncount = 50\nradius = [0.01, 1.01]\ndensity = 1\n"
            "position = [[-6, 6], [-6, 6], [-3, 3]]\nvelocity = [[-2, 2], [-2, 2], [-2, 2]]",
            method),
        Work::kSteps);
  }
  add("box", Scene::load("box").text(), Work::kCollisions);
  add("hard-disks", Scene::load("hard-disks").text(), Work::kCollisions, {{"collisions", "2e4"}});
  for (const std::string observer :
       {"speeds", "density", "phase-space", "pair-correlation", "colours", "energy"})
    add("hard-disks " + observer, Scene::load("hard-disks").text(), Work::kCollisions,
        {{"observe", observer}});
  const std::string gas = Scene::load("hard-spheres").text();
  add("hard-spheres 108", gas, Work::kCollisions, {{"collisions", "2e4"}});
  add("hard-spheres 4000", replaced(gas, "n = 108", "n = 4000"), Work::kCollisions,
      {{"collisions", "3e5"}});
}

void add_trees(std::vector<Workload>& all) {
  const auto add = [&](const char* name, const char* keys, const char* observers,
                       const char* steps = "2000") {
    all.push_back(
        {.name = fmt::format("{} steps", name),
         .options = {{"observe", observers}, {"steps", steps}},
         .text = [keys] { return fmt::format("[tree]\nwavelength = [100, 800]\n{}", keys); },
         .work = Work::kSteps,
         .least_members = 32});
  };
  add("tree", "", "period");
  add("tree lyapunov", "", "period,lyapunov");
  add("tree portraits", "", "phase-space");
  add("tree section", "", "section");
  add("tree of 10 levels", "levels = 10", "period", "200");
  all.push_back(
      {.name = "tree 1000 points steps",
       .scene = "tree",
       .options = {{"observe", "period"}, {"steps", "1e4"}, {"sweep", "wavelength=100:800:1000"}},
       .work = Work::kSteps,
       .least_members = 1});
}

}  // namespace

Options Workload::over(Options given) const {
  for (const auto& [option, value] : options) given.set(option, value, {"bench"});
  given.members = least_members;
  return given;
}

std::vector<Workload> workloads() {
  std::vector<Workload> all;
  for (const BuiltinScene& scene : builtin_scenes()) {
    const scene::Description description = scene::describe(Scene::load(std::string(scene.name)));
    if (description.world || description.tree) continue;
    const bool is_flow = description.is_flow();
    all.push_back({.name = fmt::format("{}{}", scene.name, is_flow ? " orbits" : ""),
                   .scene = std::string(scene.name),
                   .work = is_flow ? Work::kOrbits : Work::kCollisions});
  }
  for (const std::string observer : {"lyapunov", "density", "phase-space", "energy"})
    all.push_back({"two-centres " + observer + " orbits",
                   "two-centres",
                   {{"observe", observer}},
                   run,
                   {},
                   Work::kOrbits});
  all.push_back({"sinai under gravity orbits",
                 "",
                 {{"time", "100"}},
                 run,
                 [] { return Scene::load("sinai").text() + "[particle]\npotential = 'y'\n"; },
                 Work::kOrbits});
  add_peer_tables(all);
  for (const std::string observer : {"density", "flight-times", "recurrence"})
    all.push_back({"stadium " + observer, "stadium", {{"observe", observer}}});
  all.insert(
      all.end(),
      {{"stadium section", "stadium", {{"section", "0.5,0,0.5,1"}}},
       {"stadium timed", "stadium", {{"time", "1000"}}},
       {"stadium 10 collisions", "stadium", {{"collisions", "10"}}},
       {"stadium 1000 points", "stadium", {{"sweep", "l=0.5:1.5:1000"}}},
       {"leaky-stadium escape", "leaky-stadium", {{"observe", "escape"}}},
       {"lorentz diffusion", "lorentz", {{"observe", "diffusion"}}},
       {"microcavity far-field", "microcavity", {{"observe", "far-field"}}},
       {"mushroom portion", "mushroom", {{"start", "0.05,0.3,0.6,0.8"}, {"box", "0.05"}}, portion},
       {"mushroom chaotic fraction", "mushroom", {}, portion},
       {.name = "ellipse in a field", .text = [] { return in_field("ellipse"); }},
       {.name = "diffuse circle",
        .text =
            [] {
              return "[[obstacle]]\ntype = 'circle'\ncenter = [0, 0]\nradius = 1\nsurface = "
                     "'diffuse'";
            }},
       {.name = "cardioid in a field", .text = [] { return in_field("cardioid"); }},
       {.name = "astroid",
        .text =
            [] {
              return "[[obstacle]]\ntype = 'parametric'\nx = 'cos(s)^3'\ny = 'sin(s)^3'\nrange = "
                     "[0, '2*pi']";
            }},
       {.name = "1e5 disks", .text = [] { return disks_in_a_box(316); }}});
  add_worlds(all);
  add_trees(all);
  return all;
}

}  // namespace carom::cli
