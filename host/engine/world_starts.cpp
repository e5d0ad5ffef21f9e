#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/world_inputs.hpp"
#include "host/io/columns.hpp"
#include "host/scene/parameters.hpp"
#include "kernels/world_memory.hpp"

namespace carom::engine {
namespace {

using Cause = spheres::Misfit::Cause;
using Sites = std::array<int, 3>;

/// So many worlds are tried, so that a packing which only luck can place is not taken. Luck evens
/// out in large ones.
constexpr u64 kTrialWorlds = 4;
constexpr int kMostLuckyBalls = 1000;

struct Lattice {
  Sites sites{};
  double spacing = 0;
};

/// The least distance between the sites in use, with so many along each side of the room.
double spacing_of(const Sites& sites, const std::array<double, 3>& room, bool is_periodic) {
  std::array<double, 3> pitch{};
  double least = HUGE_VAL;
  for (std::size_t k = 0; k < 3; ++k) {
    pitch[k] = sites[k] == 1 ? HUGE_VAL : room[k] / (sites[k] - (is_periodic ? 0 : 1));
    if (sites[k] > 2) least = std::min(least, 2 * pitch[k]);
    for (std::size_t other = 0; other < k; ++other)
      least = std::min(least, std::hypot(pitch[k], pitch[other]));
  }
  return least;
}

/// The widest with so many sites in use: triangular or face-centred cubic, as nearly as fits.
Lattice widest_lattice(const spheres::Settings& world, int count) {
  const bool is_periodic = world.structure.boundary == spheres::Boundary::kPeriodic;
  const spheres::Placement& region = world.placement;
  std::array<double, 3> room{};
  for (std::size_t k = 0; k < 3; ++k)
    room[k] = region.high[k] - region.low[k] - (is_periodic ? 0 : 2 * region.largest_radius);
  // A periodic lattice closes only with an even number of sites.
  const int step = is_periodic ? 2 : 1;
  Lattice best;
  for (int z = world.structure.dimensions == 3 ? step : 1;
       z <= (world.structure.dimensions == 3 ? 2 * count : 1); z += step) {
    for (int y = step; (y - step) * z < 2 * count; y += step) {
      const int x = ((2 * count - 2) / (y * z) + step) / step * step;
      const double spacing = spacing_of({x, y, z}, room, is_periodic);
      if (spacing > best.spacing) best = {{x, y, z}, spacing};
    }
  }
  return best;
}

std::string cause_of(const Job& job, const spheres::Misfit& misfit, const WorldFaces& faces) {
  const scene::World& world = *job.scene.world;
  switch (misfit.cause) {
    case Cause::kBox:
      return "does not fit the box, which is centred on the origin";
    case Cause::kBall:
      return fmt::format("overlaps ball {} ({}), which the method \"exact\" cannot allow",
                         misfit.other,
                         world.balls[static_cast<std::size_t>(misfit.other)].where.text());
    case Cause::kFace: {
      const std::size_t obstacle = faces.obstacles[static_cast<std::size_t>(misfit.other)];
      return job.scene.obstacles[obstacle].table == nullptr
                 ? "does not fit the box"
                 : fmt::format("overlaps obstacle {}", obstacle);
    }
    case Cause::kOutside:
      return "lies outside the table, or inside an obstacle";
    default:
      return fmt::format(
          "finds no room: the packing is too dense to place{}; use fewer or smaller balls, or list "
          "them",
          job.scales->volume > 0
              ? fmt::format(" (balls would fill {:.3g} of the space)", job.scales->packing)
              : "");
  }
}

std::pair<u64, spheres::Misfit> first_misfit(const Job& job) {
  const WorldMemory memory(job.model);
  const u64 tried = job.scales->is_drawn && job.model.world->structure.balls <= kMostLuckyBalls
                        ? kTrialWorlds
                        : 1;
  for (u64 member = 0; member < (job.model.world->placement.is_given ? job.members : tried);
       ++member) {
    if (const spheres::Misfit misfit = memory.try_start(member); misfit.cause != Cause::kNone)
      return {member, misfit};
  }
  return {};
}

/// Tries ever finer lattices, since obstacles and listed balls may take many of their sites.
bool fits_a_lattice(Job& job) {
  spheres::Settings& world = *job.model.world;
  double bounds = 1;
  for (int k = 0; k < world.structure.dimensions; ++k)
    bounds *= world.placement.high[k] - world.placement.low[k];
  const double sparseness =
      job.scales->volume > 0 ? std::clamp(bounds / job.scales->volume, 1.0, 16.0) : 1;
  for (const double more : {1.0, 1.05, 1.15, 1.3, 1.6, 2.5}) {
    const Lattice lattice =
        widest_lattice(world, static_cast<int>(more * sparseness * world.structure.balls));
    if (lattice.spacing < 2 * job.scales->mean_radius) break;
    std::ranges::copy(lattice.sites, world.placement.sites);
    if (first_misfit(job).second.cause == Cause::kNone) return true;
  }
  std::ranges::fill(world.placement.sites, 0);
  return false;
}

}  // namespace

std::vector<double> given_worlds(Job& job) {
  const scene::World& world = *job.scene.world;
  const Starts& starts = job.options.starts.value();
  std::vector<double> numbers;
  if (const auto* list = std::get_if<ListedStarts>(&starts);
      list != nullptr && world.dimensions == 2) {
    for (const Start& row : list->rows) numbers.append_range(row);
  } else if (const auto* array = std::get_if<ArrayStarts>(&starts)) {
    if (std::cmp_not_equal(array->columns, 2 * world.dimensions))
      throw InputError(
          {"starts"},
          fmt::format("has {} columns, but this world needs {}: a position and a velocity",
                      array->columns, 2 * world.dimensions));
    numbers.assign(array->numbers.begin(), array->numbers.end());
  } else if (const auto* file = std::get_if<FileStarts>(&starts)) {
    using Names = std::vector<std::string>;
    const bool is_flat = world.dimensions == 2;
    io::Rows rows = io::read_columns(
        file->path, is_flat ? Names{"x", "y", "vx", "vy"} : Names{"x", "y", "z", "vx", "vy", "vz"},
        {}, is_flat ? Names{"z", "vz"} : Names{});
    if (!rows.extras.empty())
      throw InputError({rows.source}, "has three dimensions, but the world has two");
    numbers = std::move(rows.values);
  } else if (std::holds_alternative<UniformStarts>(starts) ||
             std::holds_alternative<SingleStart>(starts)) {
    return {};
  } else {
    throw InputError({"--starts"},
                     "a world starts as its scene says, or from a file with a row for each ball");
  }
  if (!std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }))
    throw InputError({"starts"}, "has a number that is not finite");
  const std::size_t width = 2 * static_cast<std::size_t>(world.dimensions);
  const std::size_t worlds = numbers.size() / (width * world.balls.size());
  if (worlds == 0 || worlds * width * world.balls.size() != numbers.size()) {
    throw InputError(
        {"--starts"},
        fmt::format("each world takes a row for each of its {} balls, but there are {} rows",
                    world.balls.size(), numbers.size() / width));
  }
  job.members = job.options.members.value_or(worlds);
  if (job.members > worlds)
    throw InputError(
        fmt::format("{} members were asked for, but {} worlds were given", job.members, worlds));
  numbers.resize(job.members * width * world.balls.size());
  for (const double number : numbers)
    scene::checked_magnitude(number, "a number of the starts", {"--starts"});
  return numbers;
}

void choose_placement(Job& job, const WorldFaces& faces) {
  const WorldScales& scales = *job.scales;
  const spheres::Settings& world = *job.model.world;
  // Balls that are dropped at random jam at 0.55 of a plane, and at 0.38 of a space.
  const bool must_part = scales.has_drawn_places && !world.placement.may_overlap;
  const bool is_dense =
      must_part && scales.packing > (world.structure.dimensions == 2 ? 0.45 : 0.29);
  if (is_dense && scales.packing < 1 && fits_a_lattice(job)) return;

  const auto [member, misfit] =
      must_part && scales.packing >= 1
          ? std::pair(u64{0}, spheres::Misfit{Cause::kNoRoom, world.structure.balls - 1})
          : first_misfit(job);
  if (misfit.cause == Cause::kNone ||
      (misfit.cause == Cause::kNoRoom && !is_dense && fits_a_lattice(job)))
    return;
  const std::string ball = fmt::format("ball {} {}", misfit.ball, cause_of(job, misfit, faces));
  if (world.placement.is_given)
    throw InputError({"--starts"}, fmt::format("in world {}, {}", member, ball));
  throw InputError(job.scene.world->balls[static_cast<std::size_t>(misfit.ball)].where, ball);
}

}  // namespace carom::engine
