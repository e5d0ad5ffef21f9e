#pragma once

#include "carom/spheres/settings.hpp"
#include "host/scene/context.hpp"
#include "host/scene/description.hpp"

namespace carom::scene {

/// A number that remembers its formula, for its derivatives.
struct Number {
  double value = 0;
  const Value* source = nullptr;
};

struct Ball {
  spheres::Recipe<Number> recipe;  ///< Its colour is the scene's own number.
  Location where;
};

/// The [spheres] table and all [[ball]] tables.
struct World {
  spheres::Method method = spheres::Method::kExact;
  spheres::Boundary boundary = spheres::Boundary::kOpen;
  int dimensions = 0;  ///< Zero until a vector or a file shows them.
  spheres::Laws<Number> laws;
  std::vector<Ball> balls;
  bool transfers_colour = true, may_overlap = false;
  std::optional<double> warm_up;
  Location where;

  bool is_stepped() const { return method != spheres::Method::kExact; }
  bool has_box() const { return boundary != spheres::Boundary::kOpen; }
  /// The parts of a vector, whose length must be that of all others.
  const Value::List& parts_of(const Value& vector);
  void set_dimensions(int count, const Location& shown_at);
};

inline Number number_of(const Value& value, const Parameters& parameters) {
  return {parameters.number(value), &value};
}
inline Number positive_of(const Value& value, const Parameters& parameters) {
  return {parameters.positive(value), &value};
}

/// Reads a scene's world, after its obstacles. Among obstacles, the box becomes the last of them,
/// or their lattice.
void read_world(const Value& root, const Context& context, Description& scene);

/// Adds the balls of one [[ball]] table.
void read_balls(const Value& table, const Context& context, World& world);

/// Throws InputError if they are too many. They count as written, and again once they are cut.
void check_pieces_among_balls(std::size_t pieces, const Location& where);

}  // namespace carom::scene
