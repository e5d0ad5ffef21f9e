#include "host/table/loops.hpp"

#include <cmath>
#include <unordered_map>

namespace carom::table {
namespace {

struct Vertex {
  std::vector<std::size_t> leaving;
  Exact shortest = HUGE_VALL;
};

struct Heading {
  Exact tangent;
  Exact bend;  ///< From the tangent to the point a little way along.
};

Heading heading_of(const Curve& curve, Exact way) {
  const Point tangent = curve.tangent_at(0);
  const Exact bend = curve.spline
                         ? angle_between(tangent, curve.at(way / curve.length()) - curve.from)
                         : std::asin(way * curve.turning_at(0) / 2);
  return {std::atan2(tangent.y, tangent.x), bend};
}

/// The first link clockwise from the way back. Tangent links are told apart by their bends.
Step next_link(const std::vector<Link>& links, const Link& arriving, const Vertex& vertex) {
  if (vertex.leaving.empty()) throw Tangle(arriving.curve.to);
  if (arriving.curve.is_circle() && vertex.leaving.size() == 1)
    return {vertex.leaving.front(), kHalfTurn, false};
  const Exact way = vertex.shortest / 4;
  const Heading back = heading_of(arriving.curve.reversed(), way);
  Step best{};
  Exact least = HUGE_VALL;
  for (const std::size_t link : vertex.leaving) {
    const Heading out = heading_of(links[link].curve, way);
    const Exact bend = back.bend - out.bend;
    Exact angle = std::remainder(back.tangent - out.tangent + bend, kFullTurn);
    if (angle <= 0) angle += kFullTurn;
    if (angle < least) {
      least = angle;
      best = {link, angle - bend, vertex.leaving.size() > 1};
    }
  }
  return best;
}

}  // namespace

std::vector<std::vector<Step>> trace_loops(const std::vector<Link>& links) {
  std::unordered_map<std::size_t, Vertex> vertices(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    vertices[links[i].from].leaving.push_back(i);
    const Exact length = links[i].curve.length();
    for (const std::size_t end : {links[i].from, links[i].to})
      vertices[end].shortest = min(vertices[end].shortest, length);
  }

  std::vector<std::vector<Step>> loops;
  std::vector<bool> taken(links.size());
  for (std::size_t first = 0; first < links.size(); ++first) {
    if (taken[first]) continue;
    std::vector<Step>& loop = loops.emplace_back();
    for (std::size_t link = first; loop.empty() || link != first;) {
      if (taken[link]) throw Tangle(links[link].curve.from);
      taken[link] = true;
      const Step next = next_link(links, links[link], vertices[links[link].to]);
      loop.push_back({link, next.opening, next.pinched});
      link = next.link;
    }
  }
  return loops;
}

}  // namespace carom::table
