#include "host/flow/survey.hpp"

#include <algorithm>
#include <cmath>

#include "carom/math/random.hpp"
#include "carom/math/series_program.hpp"
#include "host/flow/cover.hpp"

namespace carom::flow {
namespace {

using formula::Expression;
using table::Box;
using Variables = std::array<double, series::kVariables>;

constexpr std::size_t kSamples = 256;
constexpr int kMostDraws = 1 << 14;

Variables point_in(const Box& box, double index) {
  const Vec2<double> unit = uniform_pair<double>(0, index, Purpose::kPosition, 0);
  return {static_cast<double>(std::lerp(box.low.x, box.high.x, table::Exact{unit.x})),
          static_cast<double>(std::lerp(box.low.y, box.high.y, table::Exact{unit.y}))};
}

class Surveyor {
 public:
  Surveyor(const scene::Description& scene, const table::Geometry& table)
      : equations(scene), scene_(scene), potential_(equations.potential.extract()) {
    const Box bounds = table.frame.to_scene(table.bounds);
    if (!table.faces.empty()) around_faces = bounds;
    if (!table.faces.empty() && !table.is_open()) outer_ = bounds;
    // The walls of a lattice repeat, and leave its cell to be covered.
    if (scene.lattice) outer_ = bounds;
    for (const Equations::Wall& wall : equations.walls) {
      if (!scene.lattice) levels_.push_back(wall.level);
    }
  }

  /// Of the places with less potential than `energy`.
  std::optional<Box> region(std::optional<double> energy, const formula::Interval& times,
                            const std::optional<Box>& within = {}) const {
    if (scene_.lattice) return outer_;
    std::vector<Expression> levels = levels_;
    if (energy) levels.push_back(-*energy + equations.potential);
    return cover(levels, within.value_or(outer_), times);
  }

  Box drawn_region() const {
    std::optional<Box> box = region(scene_.energy, {}, bounds_given());
    if (box && !is_bounded(*box) && around_faces) box = region(scene_.energy, {}, around_faces);
    if (!box) refuse_no_room(scene_);
    if (!is_bounded(*box)) {
      throw InputError(
          {scene_.name},
          "starts cannot be drawn, as no bounds to the table were found; give `bounds` "
          "under [table], an `energy` with a potential, or --start");
    }
    return *box;
  }

  std::optional<Box> bounds_given() const {
    if (!scene_.bounds) return std::nullopt;
    return Box{table::exact(scene_.bounds->first), table::exact(scene_.bounds->second)};
  }

  void sample(const Box& box) {
    std::vector<formula::Formula> levels;
    levels.reserve(levels_.size());
    for (const Expression& level : levels_) levels.push_back(level.extract());
    for (int i = 0; i < kMostDraws && samples_.size() < kSamples; ++i) {
      const Variables point = point_in(box, i);
      if (std::ranges::all_of(levels, [&](const auto& f) { return evaluate(f, point) < 0; }))
        launch(point);
    }
  }

  void take(std::span<const double> starts, bool are_launched) {
    for (std::size_t i = 0; i < starts.size(); i += 4) {
      const Variables start{starts[i], starts[i + 1], 0, 0, starts[i + 2], starts[i + 3]};
      are_launched ? launch(start) : note(start);
    }
  }

  /// What there is of a length where nothing bounds the table.
  Box around_samples(double duration) const {
    double size = 0;
    for (const Variables& start : samples_) size = std::max(size, std::hypot(start[0], start[1]));
    for (const Expression& level : levels_) {
      if (samples_.empty()) break;
      const auto at = [&](Expression f) { return evaluate(f.extract(), samples_.front()); };
      const double distance = std::abs(at(level)) / std::hypot(at(derivative(level, series::kX)),
                                                               at(derivative(level, series::kY)));
      // Where a formula is nearly flat, this says little.
      if (distance < 1e3 * std::max(size, 1.0)) size = std::max(size, distance);
    }
    // A start that is the origin but for rounding gives no length.
    if (size < 1e-12 * std::min(fastest_ * duration, 1.0)) size = 0;
    return Box{}.widened(size > 0 ? 2 * size : 1);
  }

  /// The force counts all over the table, as a start may be where it vanishes.
  double typical_speed(const Box& box, double duration) const {
    const std::array force{equations.acceleration[0].extract(),
                           equations.acceleration[1].extract()};
    std::vector<double> pulls{0};
    for (std::size_t i = 0; i < kSamples && !samples_.empty(); ++i) {
      Variables start = samples_[i % samples_.size()];
      if (i >= samples_.size())
        std::ranges::copy_n(point_in(box, static_cast<double>(i)).begin(), 2, start.begin());
      const double pull = std::hypot(evaluate(force[0], start), evaluate(force[1], start));
      if (std::isfinite(pull)) pulls.push_back(pull);
    }
    std::ranges::sort(pulls);
    const double size = static_cast<double>(box.size()) / 2;
    const double speed =
        std::max(std::sqrt(fastest_ * fastest_ + pulls[pulls.size() / 2] * size), size / duration);
    return speed > 0 ? speed : size;
  }

  std::optional<double> highest_energy() const {
    const bool is_known =
        equations.never_gains() && !equations.potential.constant() && !samples_.empty();
    return is_known ? std::optional(highest_) : std::nullopt;
  }

  Equations equations;
  std::optional<Box> around_faces;

 private:
  void launch(Variables start) {
    start[series::kVx] = scene_.energy
                             ? std::sqrt(2 * (*scene_.energy - evaluate(potential_, start)))
                             : scene_.speed;
    note(start);
  }

  void note(const Variables& start) {
    const double speed = std::hypot(start[series::kVx], start[series::kVy]);
    const double energy = speed * speed / 2 + evaluate(potential_, start);
    if (!std::isfinite(energy + start[0] + start[1])) return;
    highest_ = std::max(highest_, energy);
    fastest_ = std::max(fastest_, speed);
    if (samples_.size() < kSamples) samples_.push_back(start);
  }

  const scene::Description& scene_;
  formula::Formula potential_;
  Box outer_ = kEverywhere;
  std::vector<Expression> levels_;
  std::vector<Variables> samples_;
  double highest_ = -HUGE_VAL, fastest_ = 0;
};

}  // namespace

void refuse_no_room(const scene::Description& scene) {
  throw InputError({scene.name},
                   std::string("there is no room, or next to none, for starts: particles live "
                               "where every f is below 0") +
                       (scene.energy ? ", and where the potential is below `energy`" : ""));
}

Survey::Survey(const scene::Description& scene, const table::Geometry& table,
               std::span<const double> starts, bool are_launched, double duration) {
  Surveyor surveyor(scene, table);
  const Equations& equations = surveyor.equations;
  if (scene.energy && !equations.has_potential)
    throw InputError({scene.name}, "`energy` needs a `potential`, in place of `acceleration`");
  is_force_free = equations.is_force_free();
  keeps_measure = is_force_free && equations.never_gains();

  std::optional<Box> known = surveyor.bounds_given();
  if (starts.empty()) {
    known = drawn = surveyor.drawn_region();
    surveyor.sample(drawn);
  }
  surveyor.take(starts, are_launched);
  const std::optional<Box> reach = surveyor.region(surveyor.highest_energy(), {0, duration});
  const bool is_confined = reach && is_bounded(*reach);
  is_closed = is_confined;
  if (!is_confined && !equations.never_gains()) {
    const std::optional<Box> first = surveyor.region({}, {});
    is_closed = first && is_bounded(*first);
    if (is_closed) known = first;
  }
  if (is_confined) {
    bounds = reach.value().with(known.value_or(reach.value()));
  } else {
    bounds = surveyor.bounds_given().value_or(
        known.value_or(surveyor.around_faces.value_or(surveyor.around_samples(duration))));
  }
  if (!starts.empty()) drawn = bounds;
  speed = surveyor.typical_speed(bounds, duration);
}

}  // namespace carom::flow
