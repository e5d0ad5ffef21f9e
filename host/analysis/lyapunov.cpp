#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

/// The share of a run in which a perturbation turns into the unstable direction.
constexpr double kTransient = 0.1;

/// The two exponents across the flight, in one unit.
struct Exponents {
  Measured largest, other;
  double of_a_regular_orbit;
};

/// `per` is 0 for time and 1 for collisions.
std::optional<Exponents> exponents_of(const Job& job, const Tally& tally, u32 per) {
  const observe::LyapunovSettings& settings = job.model.settings.observers.lyapunov;
  const Sums largest = Sums::in(tally, settings.largest[per]);
  const Sums other = Sums::in(tally, settings.other[per]);
  const std::optional<Measured> growth = largest.ratio();
  if (!growth) return std::nullopt;
  const double factor = per == 0 ? 1 / job.time_unit() : 1;
  // A member is missing where a wall has made it forget its direction, which leaves no area.
  const Measured shrinking =
      other.terms == largest.terms ? other.ratio().value() : Measured{-HUGE_VAL};
  // On a regular orbit a perturbation still grows, in proportion to the time.
  return Exponents{*growth * factor, shrinking * factor,
                   -std::log(kTransient) * static_cast<double>(largest.terms / largest.y) * factor};
}

Estimate largest_of(const Exponents& exponents, const char* name, const char* unit) {
  const double floor = exponents.of_a_regular_orbit;
  return exponents.largest.named(
      name, unit,
      std::abs(exponents.largest.value) < 20 * floor
          ? fmt::format("a regular orbit reads about {:.2g} in a run of this length", floor)
          : "");
}

/// Along the flight, and in speed, perturbations do not grow: those two exponents are exactly 0.
Sheet spectrum_of(const Exponents& per_time, const Exponents& per_collision) {
  const auto row = [](const Measured& a, const Measured& b) {
    return std::vector{a.value, a.error_or_nan(), b.value, b.error_or_nan()};
  };
  Sheet sheet{"lyapunov_spectrum",
              {"per_time", "per_time_error", "per_collision", "per_collision_error"},
              {row(per_time.largest, per_collision.largest),
               {0, 0, 0, 0},
               {0, 0, 0, 0},
               row(per_time.other, per_collision.other)}};
  std::ranges::stable_sort(sheet.rows, std::greater{},
                           [](const auto& values) { return values[0]; });
  return sheet;
}

}  // namespace

void plan_lyapunov(Job& job) {
  if (!job.observes(Observer::kLyapunov)) return;
  Model& model = job.model;
  model.structure.observers.lyapunov = true;
  // Where members can leave, the transient must end well before most do. In the open that may be at
  // once.
  const double life = job.geometry.is_open() ? 1 / kTransient : job.collisions_to_escape();
  model.settings.observers.lyapunov = {
      .transient_collisions =
          std::floor(kTransient * std::min(model.settings.max_collisions, life)),
      .transient_time = kTransient * model.settings.max_time,
      .largest = model.place_moments(2),
      .other = model.place_moments(2)};
  if (keeps_records(job)) model.settings.observers.records.lyapunov = model.place_record();
}

void collect_lyapunov(const Job& job, const Tally& tally, Result& result) {
  if (!job.observes(Observer::kLyapunov)) return;
  const std::optional<Exponents> per_time = exponents_of(job, tally, 0);
  const std::optional<Exponents> per_collision = exponents_of(job, tally, 1);
  if (per_time) result.estimates.push_back(largest_of(*per_time, "lyapunov", "1/time"));
  if (per_time && per_collision) {
    result.estimates.push_back(largest_of(*per_collision, "lyapunov_per_collision", "1/collision"));
    if (!job.model.dynamics) result.sheets.push_back(spectrum_of(*per_time, *per_collision));
  }
  if (!per_time)
    result.warnings.emplace_back("no member lived long enough for a Lyapunov exponent");
  if (const int field = job.model.settings.observers.records.lyapunov; field >= 0) {
    result.arrays.push_back({"finite_time_lyapunov", "1/time", member_axes(job),
                             recorded(job, tally, field, 1 / job.time_unit())});
  }
}

}  // namespace carom::analysis
