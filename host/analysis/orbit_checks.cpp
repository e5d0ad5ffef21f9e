#include "host/analysis/orbit_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/engine/replay.hpp"

namespace carom::analysis {
namespace {

using billiard::convert_ray;
using billiard::Ray;
using engine::Leg;
using table::Exact;
using table::Point;

/// How far, in skins, a reference orbit's neighbours start from it: as far as one collision can
/// displace an orbit, which it does at a wall that sealing has moved.
constexpr double kNeighbourDistance = 8;
/// Neighbours this far apart, in table units, no longer behave alike.
constexpr double kHorizon = 1e-2;
constexpr int kMostCompared = 100;

double separation(const Ray<Wide>& a, const Ray<Wide>& b) {
  return static_cast<double>(length(a.origin - b.origin) + length(a.direction - b.direction));
}

/// A reference orbit and four neighbours, whose spread is the error that chaos allows. They mark
/// the axes of an ellipse of errors, which each flight widens by the error of one more collision.
class Bundle {
 public:
  Bundle(const reference::Reference& reference, const Ray<double>& start, Exact skin)
      : reference_(reference),
        doubt_(4 * sqrt(skin)),
        fresh_error_(kNeighbourDistance * skin),
        centre_(convert_ray<Wide>(start)) {
    centre_.direction = normalized(centre_.direction);
    neighbours_.fill(centre_);
  }

  /// False once the orbit can no longer be predicted.
  bool advance() {
    const reference::Collision collision = reference_.next(centre_);
    widen_at(collision.length / 2);
    centre_ = collision.after;
    ++collisions_;
    spread_ = 0;
    for (Ray<Wide>& neighbour : neighbours_) {
      const reference::Collision beside = reference_.next(neighbour);
      if (beside.face != collision.face) return false;
      neighbour = beside.after;
      spread_ = std::max(spread_, separation(neighbour, centre_));
    }
    return allowed() < kHorizon && !collision.face->is_door && !is_doubtful(collision.face->curve);
  }

  /// How much of the allowed error a state uses.
  double share_used(const Ray<double>& ray) const {
    return separation(convert_ray<Wide>(ray), centre_) / allowed();
  }

 private:
  /// The ellipse adds errors as squares. At worst they all point the same way.
  double allowed() const { return spread_ * std::sqrt(2.0 * (collisions_ + 1)); }

  /// Places the neighbours anew in mid-flight, where there is room beside the orbit.
  void widen_at(Wide time) {
    const Ray<Wide> middle{centre_.at(time), centre_.direction};
    const Vec2<Wide> aside = left_of(middle.direction);
    Wide shifts = fresh_error_ * fresh_error_;
    Wide turns = shifts;
    Wide mixed = 0;
    for (const Ray<Wide>& neighbour : neighbours_) {
      const Wide shift = dot(neighbour.at(time) - middle.origin, aside);
      const Wide turn = dot(neighbour.direction, aside);
      shifts += shift * shift / 2;
      turns += turn * turn / 2;
      mixed += shift * turn / 2;
    }
    // The columns of the Cholesky factor.
    const Wide shift = sqrt(shifts);
    const Wide turn = mixed / shift;
    const Wide free_turn = sqrt(max(turns - turn * turn, Wide{0}));
    const auto beside = [&](Wide by_shift, Wide by_turn) {
      return Ray<Wide>{middle.origin + by_shift * aside,
                       normalized(middle.direction + by_turn * aside)};
    };
    neighbours_ = {beside(shift, turn), beside(-shift, -turn), beside(0, free_turn),
                   beside(0, -free_turn)};
  }

  /// Within √τ of grazing or of a joint, the rules that stop leaks may take another turn.
  bool is_doubtful(const table::Curve& wall) const {
    const Ray<Exact> ray = convert_ray<Exact>(centre_);
    const Exact cosine = dot(wall.normal_at(wall.nearest_place(ray.origin)), ray.direction);
    const Exact to_end = wall.is_circle() ? 1
                                          : min(table::distance(ray.origin, wall.from),
                                                table::distance(ray.origin, wall.to));
    return min(cosine * (wall.is_straight() ? 1 : sqrt(wall.radius)), to_end) < doubt_;
  }

  const reference::Reference& reference_;
  Exact doubt_;
  Wide fresh_error_;
  double spread_ = 0;
  int collisions_ = 0;
  Ray<Wide> centre_;
  std::array<Ray<Wide>, 4> neighbours_;
};

/// The largest of some errors, each as a share of what is allowed. NaN is the worst of all.
struct Worst {
  double share = 0;

  void note(Exact error, Exact allowed) {
    const auto used = static_cast<double>(error / allowed);
    if (used > share || std::isnan(used)) share = used;
  }
  Check check(std::string name, const std::string& over) const {
    return {std::move(name), share <= 1,
            fmt::format("{}; worst error {:.2g} of its bound", over, share)};
  }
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
    Bundle bundle(reference, engine::start_of(job, member).ray, job.geometry.skin);
    bool predictable = true;
    engine::replay(short_job, member, [&](const Leg& leg) {
      predictable = predictable && leg.collides && bundle.advance();
      if (!predictable) return;
      worst.note(bundle.share_used(leg.to), 1);
      ++compared;
    });
  }
  return worst.check("reference",
                     fmt::format("{} orbits, over a mean horizon of {:.1f} collisions", members,
                                 static_cast<double>(compared) / static_cast<double>(members)));
}

std::vector<Check> keeps_invariants(const engine::Job& job, u64 members, Counts& replayed) {
  const Exact skin = job.geometry.skin;
  std::vector<billiard::Edge<Exact>> edges;
  for (const table::Face& face : job.geometry.faces) face.curve.append_edges(edges);
  const auto edge_count = static_cast<int>(edges.size());

  Worst speed;
  Worst contact;
  Worst mirror;
  u64 flights = 0;
  u64 outside = 0;
  const auto inspect = [&](const Leg& leg) {
    ++flights;
    const Ray<Exact> from = convert_ray<Exact>(leg.from);
    const Ray<Exact> to = convert_ray<Exact>(leg.to);
    const Point middle = from.at(leg.length / 2);
    if (!enclosed(edges.data(), edge_count, middle) &&
        !near(edges.data(), edge_count, middle, 4 * skin))
      ++outside;
    speed.note(abs(length(to.direction) - 1), skin);
    if (!leg.collides || leg.face->is_door) return;

    const table::Curve& wall = leg.face->curve;
    const Point normal = wall.is_straight()
                             ? wall.normal_at(0)
                             : wall.turning() * wall.radius * normalized(wall.center - to.origin);
    const Exact height = wall.is_straight() ? dot(to.origin - wall.from, normal)
                                            : table::distance(to.origin, wall.center) - wall.radius;
    contact.note(abs(height), 4 * skin);
    const Exact uncertainty = skin / (wall.is_straight() ? 1 : wall.radius);
    const Exact approach = -dot(from.direction, normal);
    const bool grazes = approach < 2 * sqrt(uncertainty);
    mirror.note(table::distance(to.direction, from.direction + 2 * approach * normal),
                4 * (grazes ? sqrt(uncertainty) : uncertainty));
  };
  for (u64 member = 0; member < members; ++member)
    replayed += Counts::of(engine::replay(job, member, inspect));

  const std::string over = fmt::format("{} flights", flights);
  return {speed.check("constant speed", over),
          contact.check("collisions on walls", over),
          mirror.check("mirror law", over),
          {"flights inside", outside == 0, fmt::format("{}; {} outside the table", over, outside)}};
}

}  // namespace carom::analysis
