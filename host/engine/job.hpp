#pragma once

#include "carom/carom.hpp"
#include "host/scene/description.hpp"
#include "host/table/compile.hpp"
#include "kernels/backend.hpp"

namespace carom::engine {

/// Starts that the user gave, in the scene's units.
struct GivenStarts {
  std::span<const double> numbers;  ///< x, y, vx, vy of one after another.
  std::function<Location(std::size_t)> where;
  std::shared_ptr<const void> owner;  ///< Of the numbers, unless the options have them.

  /// `cause` completes "the start ...".
  [[noreturn]] void refuse(std::size_t index, const char* cause) const;
};

struct WorldScales;

/// A scene and its options, checked and compiled. Commands add their observers to its model.
struct Job {
  /// Throws InputError.
  Job(const Scene& source, const Options& asked);

  scene::Description scene;
  Options options;  ///< Over the scene's own; precision, seed, starts and observers are set.
  table::Geometry geometry;

  Model model;
  std::vector<std::size_t> face_order;  ///< The index in `geometry` of each of the model's faces.
  u64 members = 0;
  double slowest_speed = 1, fastest_speed = 1;
  bool has_default_starts = false, has_default_length = false;
  bool keeps_members = true;  ///< Whether arrays over drawn members may be wanted.
  bool doors_are_closed = false;

  // For a flow, both of whose speeds are the model's unit of speed.
  GivenStarts given;
  bool keeps_energy = false, has_potential = false;

  // For worlds, which have units of their own.
  std::shared_ptr<const WorldScales> scales;

  /// Sets the model's starts and limits from the options and the geometry.
  void arrange();
  void set_drawn_region(const table::Cell& region);

  bool has_way_out() const {
    return (geometry.door_length > 0 && !doors_are_closed) || geometry.is_open();
  }
  /// Whether the run counts collisions in a closed table, and so keeps the measure of the boundary.
  bool preserves_boundary_measure() const;

  double length_unit() const { return static_cast<double>(geometry.frame.unit); }
  /// The length of the boundary, in the scene's units.
  double perimeter() const { return static_cast<double>(geometry.drawn.perimeter) * length_unit(); }
  /// The model counts time by the path of its slowest member.
  double time_unit() const { return length_unit() / slowest_speed; }
  /// A particle in the scene's units, unfolded from a lattice's cell.
  Start to_scene(const billiard::Ray<double>& ray, double relative_speed,
                 const Vec2<double>& cell = {}) const;
  bool observes(Observer observer) const;
  /// Whether the starts are a grid or a list, and so fix the number of members.
  bool has_counted_starts() const;
  /// About how many collisions a member would take without a limit: infinite with no way out.
  double collisions_to_escape() const;
  /// About how many collisions a member takes, or a tree's steps.
  double expected_collisions() const;
  /// About how many tests of a line or circle a collision costs.
  double tests_per_collision() const;
  /// A typical flight, in table units.
  double free_path() const;
  /// Replaces the model's table.
  void compile(table::Search search);
};

}  // namespace carom::engine
