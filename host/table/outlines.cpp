#include "host/table/outlines.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace carom::table {
namespace {

/// A piece, walked forwards or backwards.
struct Walk {
  std::size_t piece;
  bool forwards;
};

Link link_of(const std::vector<Piece>& pieces, const Walk& walk) {
  const Link& link = pieces[walk.piece];
  return walk.forwards ? link : link.reversed();
}

Exact area_of(const std::vector<Piece>& pieces, const std::vector<Walk>& cycle) {
  Exact area = 0;
  for (const Walk& walk : cycle)
    area += (walk.forwards ? 1 : -1) * pieces[walk.piece].curve.swept_area();
  return area;
}

Outline outline_of(const std::vector<Piece>& pieces, const std::vector<Walk>& cycle) {
  const Exact area = area_of(pieces, cycle);
  Outline outline{.area = abs(area), .bounds = pieces[cycle.front().piece].curve.bounds()};
  for (const Walk& walk : cycle) {
    const Curve& curve = pieces[walk.piece].curve;
    outline.parts.push_back({walk.piece, walk.forwards == (area > 0)});
    outline.bounds = outline.bounds.with(curve.bounds());
  }
  if (const Curve& first = pieces[cycle.front().piece].curve; first.is_circle()) {
    outline.shape = first;
    return outline;
  }
  auto& edges = outline.shape.emplace<Edges<Exact>>();
  for (const Walk& walk : cycle) edges.add(pieces[walk.piece].curve);
  edges.finish();
  return outline;
}

/// The pieces that may join into outlines: those of open shapes, each drawn once.
std::set<std::size_t> open_pieces(const Drawing& drawing) {
  const std::vector<Piece>& pieces = drawing.pieces;
  std::set<std::size_t> open;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Point>> middles;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (drawing.body_of(i).is_closed) continue;
    const Curve& curve = pieces[i].curve;
    std::vector<Point>& known = middles[std::minmax(pieces[i].from, pieces[i].to)];
    const auto same = [&](const Point& p) {
      return distance(p, curve.at(0.5L)) < 1e-9L * curve.length();
    };
    if (std::ranges::any_of(known, same)) continue;
    known.push_back(curve.at(0.5L));
    open.insert(i);
  }
  return open;
}

void drop_dangling(const std::vector<Piece>& pieces, std::set<std::size_t>& open) {
  std::map<std::size_t, std::set<std::size_t>> at_vertex;
  for (const std::size_t i : open) {
    at_vertex[pieces[i].from].insert(i);
    at_vertex[pieces[i].to].insert(i);
  }
  for (const auto& entry : at_vertex) {
    for (std::size_t end = entry.first; at_vertex[end].size() == 1;) {
      const std::size_t i = *at_vertex[end].begin();
      open.erase(i);
      at_vertex[end].clear();
      end = end == pieces[i].from ? pieces[i].to : pieces[i].from;
      at_vertex[end].erase(i);
    }
  }
}

/// The cycles of a closed walk that visit no vertex twice. A bridge, walked there and back, is
/// none.
std::vector<std::vector<Walk>> simple_cycles(const std::vector<Piece>& pieces,
                                             const std::vector<Walk>& round) {
  std::vector<std::vector<Walk>> cycles;
  std::vector<Walk> path;
  std::map<std::size_t, std::size_t> left_at;
  for (const Walk& walk : round) {
    const Link link = link_of(pieces, walk);
    left_at[link.from] = path.size();
    path.push_back(walk);
    const auto earlier = left_at.find(link.to);
    if (earlier == left_at.end()) continue;
    const std::vector<Walk> cycle(path.begin() + static_cast<long>(earlier->second), path.end());
    path.resize(earlier->second);
    for (const Walk& step : cycle) left_at.erase(link_of(pieces, step).from);
    if (cycle.front().piece != cycle.back().piece) cycles.push_back(cycle);
  }
  return cycles;
}

/// Takes the outermost cycles out of `open`.
std::vector<Outline> peel(const std::vector<Piece>& pieces, std::set<std::size_t>& open) {
  drop_dangling(pieces, open);
  std::vector<Walk> walks;
  std::vector<Link> links;
  for (const std::size_t i : open) {
    for (const bool forwards : {true, false}) {
      walks.push_back({i, forwards});
      links.push_back(link_of(pieces, walks.back()));
    }
  }

  std::vector<Outline> outlines;
  for (const std::vector<Step>& loop : trace_loops(links)) {
    std::vector<Walk> round(loop.size());
    std::ranges::transform(loop, round.begin(), [&](const Step& step) { return walks[step.link]; });
    // Only the outside of a connected drawing is walked clockwise.
    if (area_of(pieces, round) > 0) continue;
    for (const std::vector<Walk>& cycle : simple_cycles(pieces, round)) {
      if (!open.contains(cycle.front().piece)) continue;
      for (const Walk& walk : cycle) open.erase(walk.piece);
      outlines.push_back(outline_of(pieces, cycle));
    }
  }
  return outlines;
}

}  // namespace

bool Outline::encloses(const Point& point) const {
  if (!bounds.is_near(Box::around(point), 0)) return false;
  if (const auto* circle = std::get_if<Curve>(&shape))
    return distance(point, circle->center) < circle->radius;
  return std::get<Edges<Exact>>(shape).view().enclose(point);
}

std::vector<Outline> find_outlines(const Drawing& drawing) {
  const std::vector<Piece>& pieces = drawing.pieces;
  std::vector<Outline> outlines;
  outlines.reserve(drawing.bodies.size());
  std::vector<Walk> cycle;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!drawing.body_of(i).is_closed) continue;
    cycle.push_back({i, true});
    if (i != drawing.body_of(i).last_piece) continue;
    outlines.push_back(outline_of(pieces, cycle));
    cycle.clear();
  }

  std::set<std::size_t> open = open_pieces(drawing);
  while (!open.empty()) {
    std::vector<Outline> layer = peel(pieces, open);
    if (layer.empty()) break;
    outlines.append_range(layer | std::views::as_rvalue);
  }
  return outlines;
}

}  // namespace carom::table
