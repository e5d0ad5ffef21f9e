#include "host/table/moving_walls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/scene/source.hpp"
#include "host/scene/world.hpp"

namespace carom::table {
namespace {

using Place = Vec2<double>;
using Wall = MovingWalls::Wall;
using scene::Value;

/// The numbers of one obstacle, with their derivatives.
struct Reader {
  const scene::Description& scene;
  const scene::Obstacle& obstacle;
  scene::Slopes& slopes;
  std::size_t first;

  const Value* find(const char* key) const { return obstacle.table->find(key); }
  Varied number(double value, const char* key) const {
    return slopes.dual(value, find(key), first);
  }
  Vec2<Varied> pair(const Place& value, const Value* list) const {
    if (list == nullptr) return convert<Varied>(value);
    const auto& parts = std::get<Value::List>(list->content);
    return {slopes.dual(value.x, parts.data(), first), slopes.dual(value.y, &parts[1], first)};
  }
  Vec2<Varied> pair(const Place& value, const char* key) const { return pair(value, find(key)); }
};

Wall chain(std::vector<Vec2<Varied>> corners) {
  return [corners = std::move(corners)](const Place& point, const Place& beside) {
    std::size_t nearest = 0;
    double least = HUGE_VAL;
    const auto share_along = [&](std::size_t side, const Place& any) {
      const Place way = value_of(corners[side + 1]) - value_of(corners[side]);
      return dot(any - value_of(corners[side]), way) / dot(way, way);
    };
    for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
      const Place from = value_of(corners[i]);
      const Place foot =
          fma(std::clamp(share_along(i, beside), 0.0, 1.0), value_of(corners[i + 1]) - from, from);
      if (length(foot - beside) < least)
        std::tie(least, nearest) = std::pair(length(foot - beside), i);
    }
    const Vec2<Varied> heading = corners[nearest + 1] - corners[nearest];
    return Spot{fma(Varied(share_along(nearest, point)), heading, corners[nearest]), heading, {}};
  };
}

/// An ellipse, counter-clockwise. Its points keep their shares of the angles from `from` to `to`.
Wall oval(const Vec2<Varied>& center, const Vec2<Varied>& axes, const Varied& tilt = 0,
          const Varied& from = 0, const Varied& to = 2 * kPi) {
  return [=, turn = direction_at(tilt)](const Place& point, const Place& /*beside*/) {
    const Place local = seen_along(value_of(turn), point - value_of(center));
    const double middle = (from.value + to.value) / 2;
    const double angle =
        middle + std::remainder(std::atan2(local.y / axes.y.value, local.x / axes.x.value) - middle,
                                2 * kPi);
    const Vec2<Varied> unit =
        direction_at(from + (angle - from.value) / (to.value - from.value) * (to - from));
    const auto stretched = [&](const Vec2<Varied>& any) {
      return rotate(Vec2<Varied>{axes.x * any.x, axes.y * any.y}, turn);
    };
    return Spot{center + stretched(unit), stretched(left_of(unit)), -value_of(stretched(unit))};
  };
}

Wall wall_of(const scene::Segment& segment, const Reader& read) {
  return chain({read.pair(segment.from, "from"), read.pair(segment.to, "to")});
}

Wall wall_of(const scene::Polygon& polygon, const Reader& read) {
  const scene::Parameters& parameters = read.scene.source->context.parameters;
  std::vector<Vec2<Varied>> corners;
  if (read.obstacle.table != nullptr && read.find("vertices") != nullptr) {
    for (const Value& vertex : std::get<Value::List>(read.find("vertices")->content))
      corners.push_back(read.pair(parameters.point(vertex), &vertex));
  } else {
    // The others grow about a centre: a world's box, a regular polygon, or one from a file.
    Vec2<Varied> center{};
    Vec2<Varied> size{1, 1};
    if (read.obstacle.table == nullptr) {
      const auto& [x, y, z] = read.scene.world->laws.box;
      size = {read.slopes.dual(x.value, x.source, read.first),
              read.slopes.dual(y.value, y.source, read.first)};
    } else if (const Value* radius = read.find("radius")) {
      center = read.pair(center_of(*read.obstacle.table, read.scene.source->context), "center");
      size.x = size.y = read.number(parameters.number(*radius), "radius");
    }
    for (const Place& vertex : polygon.vertices) {
      const Place spoke = vertex - value_of(center);
      corners.push_back(
          center + Vec2<Varied>{spoke.x / size.x.value * size.x, spoke.y / size.y.value * size.y});
    }
  }
  corners.push_back(corners.front());
  return chain(std::move(corners));
}

Wall round_wall(const Place& center, double radius, const Reader& read, const Varied& from,
                const Varied& to) {
  const Varied size = read.number(radius, "radius");
  return oval(read.pair(center, "center"), {size, size}, 0, from, to);
}

Wall wall_of(const scene::Circle& circle, const Reader& read) {
  return round_wall(circle.center, circle.radius, read, 0, 2 * kPi);
}

Wall wall_of(const scene::Arc& arc, const Reader& read) {
  const auto [from, to] = read.pair({arc.from, arc.to}, "angles");
  return round_wall(arc.center, arc.radius, read, from, to);
}

Wall wall_of(const scene::Semicircle& half, const Reader& read) {
  const Vec2<Varied> facing = read.pair(half.facing, "facing");
  const Varied turned = cross(convert<Varied>(half.facing), facing) / dot(half.facing, half.facing);
  const Varied from = with_value(turned, std::atan2(half.facing.y, half.facing.x) + kPi / 2);
  return round_wall(half.center, half.radius, read, from, from + kPi);
}

Wall wall_of(const scene::Ellipse& ellipse, const Reader& read) {
  return oval(read.pair(ellipse.center, "center"), read.pair(ellipse.semi_axes, "semi_axes"),
              read.number(ellipse.angle, "angle"));
}

/// One coordinate of a curve, or its derivative along it, with those by the parameters.
class Coordinate {
 public:
  Coordinate(formula::Expression whole, const Reader& read)
      : own_(read.slopes.count()), value_(whole.extract()) {
    for (std::size_t k = read.first; k < std::min(read.first + kSlopes, own_); ++k)
      slopes_.push_back(derivative(whole, k).extract());
  }

  double value_at(double s) const { return at(value_, s); }
  Varied varied_at(double s) const {
    return {value_at(s), [&](std::size_t k) { return k < slopes_.size() ? at(slopes_[k], s) : 0; }};
  }

 private:
  double at(const formula::Formula& any, double s) const {
    std::vector<double> variables(own_);
    variables.push_back(s);
    return formula::evaluate(any, variables);
  }

  std::size_t own_;
  formula::Formula value_;
  std::vector<formula::Formula> slopes_;
};

class FormulaWall {
 public:
  FormulaWall(const scene::FormulaCurve& curve, const Reader& read)
      : center_(read.pair(curve.center, "center")) {
    const std::size_t own = read.slopes.count();
    std::array<formula::Expression, 2> parts;
    if (curve.is_polar()) {
      const formula::Expression radius = read.slopes.expression_of(*read.find("r"), {"theta"});
      const formula::Expression theta = radius.graph->variable(own);
      parts = {radius * call(Operation::kCos, theta), radius * call(Operation::kSin, theta)};
    } else {
      parts = {read.slopes.expression_of(*read.find("x"), {"s"}),
               read.slopes.expression_of(*read.find("y"), {"s"})};
    }
    for (int order = 0; order < 3; ++order) {
      for (formula::Expression& part : parts)
        coordinates_.emplace_back(std::exchange(part, derivative(part, own)), read);
    }
    for (int i = 0; i < kSamples; ++i) {
      const auto s = static_cast<double>(std::lerp(curve.from, curve.to, (i + 0.5L) / kSamples));
      samples_.emplace_back(s, plain_at(0, s));
    }
  }

  Spot operator()(const Place& point, const Place& /*beside*/) const {
    const double s = parameter_at(point - value_of(center_));
    const auto varied_at = [&](std::size_t order) {
      return Vec2<Varied>{coordinates_[2 * order].varied_at(s),
                          coordinates_[2 * order + 1].varied_at(s)};
    };
    return {center_ + varied_at(0), varied_at(1), plain_at(2, s)};
  }

 private:
  static constexpr int kSamples = 2048;
  /// The nearest sample may be on another branch of the curve, so a few are tried.
  static constexpr int kTried = 6, kNewtonSteps = 8;

  Place plain_at(std::size_t order, double s) const {
    return {coordinates_[2 * order].value_at(s), coordinates_[2 * order + 1].value_at(s)};
  }

  double parameter_at(const Place& point) const {
    std::array<std::pair<double, Place>, kTried> nearest;
    const auto square = [&](const auto& sample) {
      return dot(sample.second - point, sample.second - point);
    };
    std::ranges::partial_sort_copy(samples_, nearest, {}, square, square);
    const double sharp = 1e-24 * (dot(point, point) + square(nearest.back()));
    std::pair<double, Place> best = nearest.front();
    for (auto [s, place] : nearest) {
      for (int step = 0; step < kNewtonSteps && square(best) > sharp; ++step) {
        const Place heading = plain_at(1, s);
        s += dot(point - place, heading) / dot(heading, heading);
        place = plain_at(0, s);
        if (square(std::pair(s, place)) < square(best)) best = {s, place};
      }
    }
    return best.first;
  }

  Vec2<Varied> center_;
  std::vector<Coordinate> coordinates_;  ///< x and y, and their first two derivatives.
  std::vector<std::pair<double, Place>> samples_;
};

Wall wall_of(const scene::FormulaCurve& curve, const Reader& read) {
  return FormulaWall(curve, read);
}

Wall wall_of(const auto& /*shape*/, const Reader& read) {
  throw InputError(read.obstacle.where,
                   "--gradient cannot follow a bounce off this type of obstacle");
}

}  // namespace

MovingWalls::MovingWalls(const scene::Description& scene, scene::Slopes& slopes,
                         std::size_t first) {
  for (const scene::Obstacle& obstacle : scene.obstacles) {
    const Reader read{scene, obstacle, slopes, first};
    walls_.push_back(
        std::visit([&](const auto& shape) { return wall_of(shape, read); }, obstacle.shape));
  }
}

}  // namespace carom::table
