#include "host/analysis/orbit_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/analysis/worst.hpp"
#include "host/engine/replay.hpp"

namespace carom::analysis {
namespace {

using billiard::Ray;
using Path = billiard::BentRay<Wide>;
using engine::Leg;
using table::Exact;

/// How far, in skins, a reference orbit's neighbours start from it: as far as one collision can
/// displace an orbit, which it does at a wall that sealing has moved.
constexpr double kNeighbourDistance = 8;
/// Neighbours this far apart, in table units, no longer behave alike.
constexpr double kHorizon = 1e-2;
constexpr int kMostCompared = 100;

Path unfolded(const engine::Job& job, const Ray<double>& ray, double bend,
              const Vec2<double>& cell) {
  const table::Point offset = job.geometry.offset_of(cell);
  return {convert<Wide>(ray.origin) + convert<Wide>(offset), convert<Wide>(ray.direction), bend};
}

double separation(const Path& a, const Path& b) {
  return static_cast<double>(length(a.origin - b.origin) + length(a.direction - b.direction));
}

/// A reference orbit and four neighbours, whose spread is the error that chaos allows. They mark
/// the axes of an ellipse of errors, which each flight widens by the error of one more collision.
class Bundle {
 public:
  Bundle(const reference::Reference& reference, const Path& start, Exact skin)
      : reference_(reference),
        doubt_(4 * sqrt(skin)),
        fresh_error_(kNeighbourDistance * skin),
        centre_(start) {
    centre_.direction = normalized(centre_.direction);
    neighbours_.fill(centre_);
  }

  /// False once the orbit can no longer be predicted.
  bool advance() {
    const reference::Collision collision = reference_.next(centre_);
    if (collision.face == nullptr) return false;
    widen_at(min(collision.length / 2, centre_.bend == 0 ? collision.length : centre_.reach()));
    centre_ = collision.after;
    ++collisions_;
    spread_ = 0;
    for (Path& neighbour : neighbours_) {
      const reference::Collision beside = reference_.next(neighbour);
      if (beside.face != collision.face) return false;
      neighbour = beside.after;
      spread_ = std::max(spread_, separation(neighbour, centre_));
    }
    return allowed() < kHorizon && collision.face->door == 0 && !is_doubtful(collision);
  }

  /// How much of the allowed error a state uses.
  double share_used(const Path& ray) const { return separation(ray, centre_) / allowed(); }
  /// The same for a point alone.
  double share_used(const Vec2<Wide>& point) const {
    return share_used(Path{point, centre_.direction});
  }

 private:
  /// The ellipse adds errors as squares. At worst they all point the same way.
  double allowed() const { return spread_ * std::sqrt(2.0 * (collisions_ + 1)); }

  /// Places the neighbours anew in mid-flight, where there is room beside the orbit.
  void widen_at(Wide time) {
    const Path middle = centre_.after(time);
    const Vec2<Wide> aside = left_of(middle.direction);
    Wide shifts = fresh_error_ * fresh_error_;
    Wide turns = shifts;
    Wide mixed = 0;
    for (const Path& neighbour : neighbours_) {
      const Path there = neighbour.after(time);
      const auto [lead, shift] = seen_along(middle.direction, there.origin - middle.origin);
      const Wide turn = dot(there.direction, aside) - middle.bend * lead;
      shifts += shift * shift / 2;
      turns += turn * turn / 2;
      mixed += shift * turn / 2;
    }
    // The columns of the Cholesky factor.
    const Wide shift = sqrt(shifts);
    const Wide turn = mixed / shift;
    const Wide free_turn = sqrt(max(turns - turn * turn, Wide{0}));
    const auto beside = [&](Wide by_shift, Wide by_turn) {
      return Path{middle.origin + by_shift * aside, normalized(middle.direction + by_turn * aside),
                  middle.bend};
    };
    neighbours_ = {beside(shift, turn), beside(-shift, -turn), beside(0, free_turn),
                   beside(0, -free_turn)};
  }

  /// Within √τ of grazing or of a joint, the rules that stop leaks may take another turn.
  bool is_doubtful(const reference::Collision& collision) const {
    const table::Curve& wall = collision.face->curve;
    const table::Point point = convert<Exact>(collision.on_face);
    const Exact place = wall.nearest_place(point);
    const Exact cosine = dot(wall.normal_at(place), convert<Exact>(centre_.direction));
    const Exact curvature =
        max(abs(wall.turning_at(place)) + abs(static_cast<Exact>(centre_.bend)), 1.0L);
    const Exact to_end =
        wall.is_circle() ? 1
                         : min(table::distance(point, wall.from), table::distance(point, wall.to));
    return min(cosine / sqrt(curvature), to_end) < doubt_;
  }

  const reference::Reference& reference_;
  Exact doubt_;
  Wide fresh_error_;
  double spread_ = 0;
  int collisions_ = 0;
  Path centre_;
  std::array<Path, 4> neighbours_;
};

}  // namespace

Check follows_reference(const engine::Job& job, const reference::Reference& reference,
                        u64 members) {
  engine::Job short_job = job;
  short_job.model.settings.max_collisions =
      std::min<double>(job.model.settings.max_collisions, kMostCompared);
  Worst worst;
  u64 compared = 0;
  for (u64 member = 0; member < members; ++member) {
    std::optional<Bundle> bundle;
    bool predictable = true;
    engine::replay(short_job, member, [&](const Leg& leg) {
      if (!bundle)
        bundle.emplace(reference, unfolded(job, ray_of(leg.from), leg.from.bend, leg.cell),
                       job.geometry.skin);
      if (!leg.collides) return;
      predictable = predictable && bundle->advance();
      if (!predictable) return;
      ++compared;
      if (job.scene.surface_of(leg.face->obstacle).law == billiard::Law::kMirror) {
        worst.note(bundle->share_used(unfolded(job, ray_of(leg.to), leg.to.bend, leg.cell)), 1);
        return;
      }
      // The reference knows only mirrors, so it starts anew from any other surface.
      worst.note(bundle->share_used(unfolded(job, leg.arrival, 0, leg.cell).origin), 1);
      bundle.reset();
    });
  }
  return worst.check("reference",
                     fmt::format("{} orbits, over a mean horizon of {:.1f} collisions", members,
                                 static_cast<double>(compared) / static_cast<double>(members)));
}

}  // namespace carom::analysis
