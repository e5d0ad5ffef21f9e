#pragma once

#include <cmath>

#include "host/engine/job.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {

/// Makes the starts that find leaks.
class Gun {
 public:
  using Exact = table::Exact;
  using Point = table::Point;

  Gun(const Scene& scene, const Options& given) : job_(scene, given) {}

  const engine::Job& job() const { return job_; }

  /// At the end of a face, or up to a million ulps beside it, from up to a table's length away.
  Start at_joint() {
    for (;;) {
      const Point target = any_face().from + smallness() * any_direction();
      const Point direction = any_direction();
      const Point origin = target - Exact{std::pow(10, random_.between(-4, 0.3))} * direction;
      if (const auto start = in_scene(origin, direction, false)) return *start;
    }
  }

  /// Along a face or its tangent, from on it or from before it, at a tiny angle or none.
  Start grazing() {
    for (;;) {
      const table::Curve& face = any_face();
      const Exact place =
          random_.coin() ? random_.between(0, 1) : static_cast<Exact>(random_.coin());
      const Point along = Exact{random_.coin() ? 1.0 : -1.0} * face.tangent_at(place);
      const Exact tilt = random_.coin() ? smallness() : sqrt(smallness());
      const Point direction = along + (random_.coin() ? tilt : -tilt) * left_of(along);
      const bool on_wall = random_.coin();
      const Point origin =
          face.at(place) - Exact{on_wall ? 0 : random_.between(0, 0.5)} * direction;
      if (const auto start = in_scene(origin, direction, on_wall)) return *start;
    }
  }

 private:
  const table::Curve& any_face() {
    return job_.geometry.faces[random_.below(job_.geometry.faces.size())].curve;
  }
  Point any_direction() { return convert<Exact>(direction_at(random_.between(-kPi, kPi))); }
  Exact smallness() {
    return random_.below(4) == 0 ? 0 : job_.geometry.skin * std::pow(10, random_.between(-2, 5));
  }

  std::optional<Start> in_scene(const Point& origin, const Point& direction, bool on_wall) const {
    const Start start =
        job_.to_scene({convert<double>(origin), convert<double>(normalized(direction))}, 1);
    Point rounded = job_.geometry.frame.to_table(Point{start[0], start[1]});
    if (const auto& cell = job_.geometry.cell) {
      const Point steps = cell->coordinates(rounded);
      rounded = rounded - cell->offset({floor(steps.x), floor(steps.y)});
    }
    const bool inside =
        job_.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
          return system.table().contains(convert<Scalar>(rounded));
        });
    return inside || on_wall ? std::optional(start) : std::nullopt;
  }

  engine::Job job_;
  Random random_{1};
};

}  // namespace carom::test
