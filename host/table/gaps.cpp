#include "host/table/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/table/proximity.hpp"

namespace carom::table {

Gaps::Gaps(const scene::Description& scene, const Drawing& drawing)
    : scene_(scene), drawing_(drawing) {
  const std::vector<Piece>& pieces = drawing.pieces;
  if (std::ranges::all_of(drawing.bodies, &Body::is_closed)) return;
  const Exact reach = drawing.frame.join_distance();
  std::vector<Box> boxes(pieces.size());
  std::ranges::transform(pieces, boxes.begin(), [](const Piece& p) { return p.curve.bounds(); });

  const auto end_of = [&](std::size_t end) { return pieces[end / 2].curve.at(end % 2); };
  std::vector<bool> attached(2 * pieces.size());
  BoxIndex::for_each_near_pair(boxes, reach, [&](std::size_t i, std::size_t j) {
    if (drawing.body_of(i).is_closed && drawing.body_of(j).is_closed) return;
    for (const std::size_t end : {2 * i, 2 * i + 1, 2 * j, 2 * j + 1}) {
      const Curve& other = pieces[end / 2 == i ? j : i].curve;
      if (distance(other.nearest(end_of(end)), end_of(end)) <= reach) attached[end] = true;
    }
  });
  for (std::size_t end = 0; end < attached.size(); ++end) {
    const Body& body = drawing.body_of(end / 2);
    if (!attached[end] && !body.is_closed)
      ends_.push_back({end_of(end), &scene.obstacles[body.obstacle], body.is_image});
  }
}

std::string Gaps::describe(const End& first, const End& second) const {
  const Frame& frame = drawing_.frame;
  return fmt::format("a gap of {:.3g} between the end at {} and the end at {} (line {})",
                     static_cast<double>(distance(first.point, second.point) * frame.unit),
                     frame.describe(first.point), frame.describe(second.point),
                     second.obstacle->where.line);
}

void Gaps::refuse_narrow() const {
  if (std::ranges::all_of(ends_, [](const End& e) { return e.obstacle->loose; })) return;
  const Exact narrow = 0.02L * drawing_.frame.size;
  std::vector<Box> boxes(ends_.size());
  std::ranges::transform(ends_, boxes.begin(), [](const End& e) { return Box::around(e.point); });
  BoxIndex::for_each_near_pair(boxes, narrow, [&](std::size_t i, std::size_t j) {
    const End& first = ends_[i];
    const End& second = ends_[j];
    if (first.obstacle->loose || second.obstacle->loose || (first.of_image && second.of_image))
      return;
    if (distance(first.point, second.point) > narrow) return;
    throw InputError(first.obstacle->where, "there is " + describe(first, second) +
                                                "; close it, or set `loose = true` if it is meant");
  });
}

void Gaps::refuse_open(std::size_t piece) const {
  const End* first = nullptr;
  const End* second = nullptr;
  Exact least = HUGE_VALL;
  // All pairs of a million loose pieces would take hours.
  constexpr std::ptrdiff_t kMostEnds = 2000;
  const auto last = ends_.begin() + std::min(std::ssize(ends_), kMostEnds);
  for (auto a = ends_.begin(); a != last; ++a) {
    for (auto b = a + 1; b != last; ++b) {
      if (distance(a->point, b->point) >= least) continue;
      least = distance(a->point, b->point);
      first = &*a;
      second = &*b;
    }
  }
  const std::string problem = "the walls enclose no table that holds them all";
  if (first != nullptr) {
    throw InputError(first->obstacle->where, problem + ": there is " + describe(*first, *second));
  }
  if (!ends_.empty()) {
    throw InputError(ends_.front().obstacle->where,
                     fmt::format("{}: the end at {} meets no other end", problem,
                                 drawing_.frame.describe(ends_.front().point)));
  }
  const scene::Obstacle& obstacle = scene_.obstacles[drawing_.body_of(piece).obstacle];
  throw InputError(obstacle.where, problem + ": the pieces of an outline must meet end to end");
}

}  // namespace carom::table
