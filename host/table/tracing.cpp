#include "host/table/tracing.hpp"

#include <fmt/format.h>

#include "carom/obstacle_types.hpp"
#include "host/scene/limits.hpp"

namespace carom::table {
namespace {

/// A feature of a formula that is narrower than one of so many steps may be missed.
constexpr int kFormulaSteps = 2048;
constexpr int kSmoothSteps = 64;

}  // namespace

std::optional<Tracing> Tracing::of(const scene::Description& scene, std::size_t index) {
  const scene::Obstacle& obstacle = scene.obstacles[index];
  if (const auto* ellipse = std::get_if<scene::Ellipse>(&obstacle.shape)) {
    return Tracing(scene.place_of(index), "the angle", ellipse->center, 0, kFullTurn, kSmoothSteps,
                   [axes = ellipse->semi_axes, turn = unit_at(ellipse->angle)](Exact t) {
                     return rotate({axes.x * std::cos(t), axes.y * std::sin(t)}, turn);
                   });
  }
  if (const auto* curve = std::get_if<scene::FormulaCurve>(&obstacle.shape)) {
    return Tracing(scene.place_of(index), curve->is_polar() ? "theta =" : "s =", curve->center,
                   curve->from, curve->to, kFormulaSteps, [curve](Exact s) {
                     const Exact x = formula::evaluate_at(curve->x, s);
                     return curve->is_polar() ? x * unit_at(s)
                                              : Point{x, formula::evaluate_at(curve->y, s)};
                   });
  }
  if (const auto* custom = std::get_if<scene::Custom>(&obstacle.shape)) {
    const ObstacleOutline& outline = added_obstacles()[custom->type].outline;
    const Exact* numbers = custom->numbers.data();
    const Exact whole = outline.length(numbers);
    if (!std::isfinite(whole) || whole <= 0)
      throw InputError(scene.place_of(index),
                       fmt::format("its length is {}", static_cast<double>(whole)));
    Tracing tracing(scene.place_of(index), "the arc length", custom->center, 0, whole, kSmoothSteps,
                    std::bind_front(outline.point_at, numbers));
    tracing.noise_ = 0x1p-52L;  // It may use constants and functions made for doubles.
    return tracing;
  }
  return std::nullopt;
}

Tracing::Tracing(Location where, const char* variable, const Vec2<double>& center, Exact from,
                 Exact to, int steps, std::function<Point(Exact)> point_at)
    : where_(std::move(where)),
      variable_(variable),
      center_(exact(center)),
      direction_(to > from ? 1 : -1),
      point_at_(std::move(point_at)) {
  for (int i = 0; i <= steps; ++i) {
    const Exact parameter = direction_ * std::lerp(from, to, static_cast<Exact>(i) / steps);
    samples_.push_back({parameter, at(parameter)});
  }
  if (bounds().size() < scene::kMinMagnitude)
    throw InputError(where_, "the curve is a single point");
}

Point Tracing::at(Exact parameter) const {
  const Point point = point_at_(direction_ * parameter);
  if (!(abs(point.x) + abs(point.y) <= scene::kMaxMagnitude)) fail(parameter, "is not finite");
  return point;
}

Box Tracing::bounds() const {
  Box box = Box::around(samples_.front().point);
  for (const Sample& sample : samples_) box = box.with(Box::around(sample.point));
  return box.moved(center_);
}

void Tracing::fail(Exact parameter, const std::string& complaint) const {
  throw InputError(where_, fmt::format("the curve {} at {} {:.9g}", complaint, variable_,
                                       static_cast<double>(direction_ * parameter + 0)));
}

}  // namespace carom::table
